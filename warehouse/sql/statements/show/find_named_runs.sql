-- By the name of the run's manifest, which every digest of a result shares.
SELECT DISTINCT ON (source, record_key)
    run_digest,
    external_id,
    operation,
    coalesce(label, stack) AS place,
    reason,
    detail,
    is_held AND reason IS NULL AS counts,
    true AS is_named
FROM record_versions
LEFT JOIN host_labels USING (source, host)
WHERE run_digest IN (
    SELECT digest FROM stored_manifests
    WHERE contains(metadata, $1) AND json_extract_string(metadata, '$.name') = $1
)
ORDER BY source, record_key, version DESC;
