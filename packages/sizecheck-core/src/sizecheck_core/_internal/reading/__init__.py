"""Which lines need reading, and whether a reviewer can manage them."""
