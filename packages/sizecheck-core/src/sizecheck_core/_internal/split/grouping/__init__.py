"""What the pieces are about, and which are about the same thing."""
