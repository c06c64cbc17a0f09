SELECT id
FROM (
    SELECT external_id AS id FROM record_versions WHERE is_held
    UNION
    SELECT formed_name(run_form, external_id) FROM record_versions WHERE run_form IS NOT NULL
    UNION
    SELECT json_extract_string(metadata, '$.name') FROM stored_manifests WHERE kind = 'BenchmarkRun'
)
ORDER BY jaro_similarity(lower(id), lower($1)) DESC, id
LIMIT 200;
