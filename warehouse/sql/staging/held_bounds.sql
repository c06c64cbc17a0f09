-- One row per version of an operation that has a baseline or a bound now.
-- key: source, scope, workload_digest
CREATE VIEW internal.held_bounds AS FROM operation_bounds WHERE removed_by IS NULL;
