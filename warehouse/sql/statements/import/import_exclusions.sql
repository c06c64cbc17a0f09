-- Without the runs of earlier imports, whose detail opens with $2.
SELECT reason, detail, operation, record_key
FROM record_versions
WHERE scope = $1 AND reason IS NOT NULL AND is_held AND NOT starts_with(detail, $2)
ORDER BY reason, version
