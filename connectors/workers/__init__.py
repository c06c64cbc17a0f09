"""Working on several cores, and telling of progress."""
