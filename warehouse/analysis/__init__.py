"""What SQL cannot work out alone: comparisons, their gate and statistics, and scores."""
