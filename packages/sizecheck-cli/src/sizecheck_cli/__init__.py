"""The `sizecheck` command. Its interface is the command line; nothing here is for importing."""

__version__ = "0.2.0"
