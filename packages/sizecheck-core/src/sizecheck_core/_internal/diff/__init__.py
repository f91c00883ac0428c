"""The lines of a change, arranged for reading."""
