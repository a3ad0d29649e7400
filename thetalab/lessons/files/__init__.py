"""Files: bring your own weights and digits, and take ours away."""
