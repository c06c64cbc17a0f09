"""Each case takes a Bench and yields the figures for its rows of the table."""
