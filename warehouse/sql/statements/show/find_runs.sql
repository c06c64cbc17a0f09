-- By external id, the current version of each record; by digest, the newest version that had it.
SELECT DISTINCT ON (run_digest, source, record_key)
    run_digest,
    external_id,
    operation,
    coalesce(label, stack) AS place,
    reason,
    detail,
    $id IN (external_id, source || '/' || external_id) AS is_named,
    is_held AND reason IS NULL AS counts
FROM record_versions
LEFT JOIN host_labels USING (source, host)
WHERE (is_held AND $id IN (external_id, alias_id, source || '/' || external_id))
    OR starts_with(run_digest, $prefix)
ORDER BY run_digest, source, record_key, version DESC;
