-- By external id, the current version of each record; by digest, the newest version that had it.
SELECT DISTINCT ON (run_digest, source, record_key)
    version,
    run_digest,
    external_id,
    operation,
    coalesce(host, stack) AS place,
    reason,
    detail,
    external_id = $id AS is_named,
    removed_by IS NULL AND reason IS NULL AS counts
FROM record_history
WHERE (removed_by IS NULL AND $id IN (external_id, alias_id)) OR starts_with(run_digest, $prefix)
ORDER BY run_digest, source, record_key, version DESC;
