"""Dagster definitions, settings and the command line."""
