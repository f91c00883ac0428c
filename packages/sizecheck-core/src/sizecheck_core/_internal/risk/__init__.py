"""What a change can break, and how risky that makes it."""
