"""What a change does to the definitions in its files."""
