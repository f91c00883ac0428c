"""How big a change is, and how much of it needs reading. Pure: no git and no disk."""
