"""Fetch, archive and normalize each source. Knows nothing of Dagster or DuckDB."""
