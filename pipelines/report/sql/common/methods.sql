-- Protocols and environments, which are few.
SELECT substr(digest, 8, 12) AS id, digest, metadata, body
FROM stored_manifests
WHERE kind IN ('BenchmarkProtocol', 'ExecutionEnvironment')
ORDER BY digest;
