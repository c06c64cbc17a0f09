-- One row per scope and version of an operation, as it is described now.
-- key: source, scope, operation, workload_digest
CREATE VIEW internal.held_operations AS FROM operation_versions WHERE is_held;
