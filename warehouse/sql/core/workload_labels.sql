-- One row per version that an operation has ever had, with the words that tell it from the others.
-- They are null where its source gives none, as for a kernel that has one suite.
-- key: source, operation, workload_digest
CREATE VIEW internal.workload_labels AS
SELECT source, operation, workload_digest, arg_max(label, (added_by, scope, "position")) AS workload
FROM workload_versions
GROUP BY source, operation, workload_digest;
