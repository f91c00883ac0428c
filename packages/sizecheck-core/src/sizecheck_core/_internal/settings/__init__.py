"""What `sizecheck.toml` holds, and reading it."""
