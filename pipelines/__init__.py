"""Settings and sources, the steps, their Dagster definitions, and the command line."""
