"""What a change can break, and which tests would show it."""
