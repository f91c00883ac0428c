"""What a change breaks: for certain, or so likely that someone should look."""
