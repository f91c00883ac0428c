"""The model of code that all languages share: reading it from a file, and comparing two versions of it."""
