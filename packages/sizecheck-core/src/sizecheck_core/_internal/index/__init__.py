"""What is known of all the code on one side of a change, worked out only as far as it is asked for."""
