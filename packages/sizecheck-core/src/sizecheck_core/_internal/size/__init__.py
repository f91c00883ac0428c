"""The size score and the reviewability rubric."""
