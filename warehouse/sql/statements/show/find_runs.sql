-- By external id, the current version of each record; by digest, the newest version that had it.
SELECT DISTINCT ON (run_digest, source, record_key)
    run_digest,
    external_id,
    operation,
    coalesce(host, stack) AS place,
    reason,
    detail,
    removed_by IS NULL AND reason IS NULL AS counts,
    list_contains($ids, external_id) AS is_named
FROM record_history
WHERE (removed_by IS NULL AND (list_contains($ids, external_id) OR list_contains($ids, alias_id)))
    OR starts_with(run_digest, $prefix)
ORDER BY run_digest, source, record_key, version DESC;
