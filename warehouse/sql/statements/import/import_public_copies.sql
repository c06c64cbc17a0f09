-- A fork brings upstream's timing files along with its owner's.
SELECT min(own.address) AS path, min(public.address) AS address
FROM raw_files AS own
JOIN raw_files AS public USING (raw_sha256)
WHERE own.source = 'local' AND public.source = 'kernelbench'
    AND raw_sha256 IN (
        SELECT raw_sha256 FROM record_versions WHERE scope = ? AND reason IS NULL AND is_held
    )
GROUP BY raw_sha256
ORDER BY path
