"""Turning a large change into a stack of parts that each still work."""
