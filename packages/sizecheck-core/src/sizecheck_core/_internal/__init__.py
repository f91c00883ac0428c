"""Everything below here is private and may change in any release."""
