-- One row per state that a workload has had.
-- key: source, scope, operation, workload_digest, position, added_by
CREATE VIEW internal.workload_versions AS SELECT *, removed_by IS NULL AS is_held FROM workload_history;
