"""Making rows on several cores, and passing them on to the warehouse."""
