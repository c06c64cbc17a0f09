-- By the name of the run's manifest, which every digest of a result shares.
SELECT DISTINCT ON (source, record_key)
    run_digest,
    external_id,
    operation,
    coalesce(label, stack) AS place,
    reason,
    detail,
    removed_by IS NULL AND reason IS NULL AS counts,
    true AS is_named
FROM record_history
LEFT JOIN host_labels USING (source, host)
WHERE run_digest IN (
    SELECT digest FROM manifest_store
    WHERE contains(metadata, $1) AND json_extract_string(metadata, '$.name') = $1
)
ORDER BY source, record_key, version DESC;
