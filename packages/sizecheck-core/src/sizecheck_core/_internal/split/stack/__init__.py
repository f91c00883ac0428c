"""Making a plan's steps as commits, and proving them."""
