-- By external id, the current version of each record; by digest, the newest version that had it; and
-- by the name of its manifest, which every digest of a result shares, the newest digest.
SELECT DISTINCT ON (if($name::VARCHAR IS NULL, run_digest, NULL), source, record_key)
    run_digest,
    external_id,
    operation,
    coalesce(label, stack) AS place,
    reason,
    detail,
    $id IN (external_id, source || '/' || external_id) OR $name IS NOT NULL AS is_named,
    is_held AND reason IS NULL AS counts
FROM record_versions
LEFT JOIN host_labels USING (source, host)
WHERE (is_held AND $id IN (external_id, alias_id, source || '/' || external_id))
    OR starts_with(run_digest, $prefix)
    OR run_digest IN (
        SELECT digest FROM stored_manifests
        WHERE contains(metadata, $name) AND json_extract_string(metadata, '$.name') = $name
    )
    OR formed_name(run_form, external_id) = $name
ORDER BY if($name IS NULL, run_digest, NULL), source, record_key, version DESC;
