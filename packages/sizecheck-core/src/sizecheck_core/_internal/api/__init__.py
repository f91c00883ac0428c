"""The public functions: opening a change, and the questions that can be asked of it."""
