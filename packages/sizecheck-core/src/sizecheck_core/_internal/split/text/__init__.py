"""Cutting one file's change into stretches, and writing the file with any of them applied."""
