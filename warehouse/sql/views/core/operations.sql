-- One row per source and version of an operation; join to runs on source, operation and
-- workload_digest.
CREATE VIEW operations AS
SELECT DISTINCT ON (source, operation, workload_digest) * EXCLUDE (scope, added_by, removed_by)
FROM operation_history
WHERE removed_by IS NULL
ORDER BY source, operation, workload_digest, added_by DESC, scope;
