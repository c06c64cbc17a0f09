-- One row per version that an operation has ever had, as it was last described.
-- key: source, operation, workload_digest
CREATE VIEW internal.known_operations AS
SELECT DISTINCT ON (source, operation, workload_digest) *
FROM operation_versions
ORDER BY source, operation, workload_digest, removed_by DESC NULLS FIRST, added_by DESC, scope;
