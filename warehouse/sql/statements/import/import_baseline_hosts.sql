-- Imported hosts come first.
SELECT DISTINCT source, host
FROM runs
WHERE host IS NOT NULL AND split_part(operation, '/', 1) = ?
ORDER BY source <> 'local', host
