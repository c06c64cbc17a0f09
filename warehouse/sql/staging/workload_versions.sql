-- One row per state that a workload has had.
CREATE VIEW internal.workload_versions AS SELECT *, removed_by IS NULL AS is_held FROM workload_history;
