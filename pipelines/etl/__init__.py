"""The steps, as plain functions. Knows nothing of Dagster or click."""
