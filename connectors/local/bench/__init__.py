"""A user's benchmark files as sittings: one import, and one scope, for each commit of a host."""
