"""The title and the summary of each part."""
