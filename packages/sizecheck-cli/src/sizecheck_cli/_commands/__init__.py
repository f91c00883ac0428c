"""One module for each command. Its `run` takes the parsed options and returns the exit code."""
