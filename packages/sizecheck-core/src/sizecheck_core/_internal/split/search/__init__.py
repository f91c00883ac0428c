"""Finding the parts: sets of pieces that keep the constraints, fit, and tear few concerns."""
