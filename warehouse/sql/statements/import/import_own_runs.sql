SELECT scope, record_key, mode, operation, coalesce(hardware, 'an unnamed GPU') AS card, external_id
FROM record_versions
WHERE source = 'local' AND reason IS NULL AND is_held AND sitting_id = host
ORDER BY scope, mode, operation
