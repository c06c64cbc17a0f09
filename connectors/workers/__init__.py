"""How batches are made on several cores and passed between processes."""
