"""The least that a plan can place, and who wrote each."""
