SELECT scope, record_key, mode, operation, coalesce(hardware, 'an unnamed GPU') AS card, external_id
FROM record_history
WHERE source = 'local' AND reason IS NULL AND removed_by IS NULL
ORDER BY scope, mode, operation
