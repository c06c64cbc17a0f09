"""What `compare` and `score` work out from the warehouse's answers, and how they print it."""
