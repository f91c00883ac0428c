"""Which tests a change can break, in what order, and how to run them."""
