"""Who depends on what, worked out on demand from cached facts."""
