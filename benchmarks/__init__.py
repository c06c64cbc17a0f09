"""`make bench`: kernelrank measured against its targets, on generated data."""
