"""Models to plain data, and plain data to models."""
