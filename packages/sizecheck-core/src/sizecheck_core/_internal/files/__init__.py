"""What kind of file a path is. Pure: no git and no disk."""
