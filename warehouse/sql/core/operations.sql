-- One row per source and version of an operation. Join it to runs on source, operation and
-- workload_digest. It has earlier versions too, so filter on is_current to count today's.
-- key: source, operation, workload_digest
CREATE VIEW operations AS
SELECT DISTINCT ON (source, operation, workload_digest)
    * EXCLUDE (scope, added_by, removed_by, is_held)
FROM held_operations
ORDER BY source, operation, workload_digest, added_by DESC, scope;
