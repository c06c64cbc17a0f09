-- Each public operation, as its newest version.
SELECT DISTINCT ON (source, operation) source, operation, kernel_id, collection, family,
    baseline_ns, bound_ns, is_current AS is_listed
FROM operations
WHERE source <> 'local'
ORDER BY source, operation, is_current DESC, kernel_id, workload_digest;
