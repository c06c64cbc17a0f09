"""The steps as Dagster assets, with their job, schedule, sensor and instance."""
