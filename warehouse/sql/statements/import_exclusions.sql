SELECT reason, detail
FROM record_history
WHERE scope = ? AND reason IS NOT NULL AND removed_by IS NULL
ORDER BY reason, version
