SELECT id
FROM (
    SELECT external_id AS id FROM record_history WHERE removed_by IS NULL
    UNION
    SELECT json_extract_string(metadata, '$.name') FROM manifest_store WHERE kind = 'BenchmarkRun'
)
ORDER BY jaro_similarity(lower(id), lower($1)) DESC, id
LIMIT 200;
