"""The DuckDB warehouse. Knows nothing of Dagster or of the connectors."""
