-- Protocols and environments. Each sitting has environments of its own, so they are few only
-- without those of the sittings that results.sql leaves out.
WITH samples AS (
    SELECT min(run_digest) AS digest
    FROM held_records ANTI JOIN newest_sittings USING (source, sitting_id)
    WHERE sitting_id <> host
    GROUP BY source, sitting_id, hardware
),

unused AS (
    SELECT json_extract_string(body, '$.spec.environmentDigest') AS digest
    FROM stored_manifests SEMI JOIN samples USING (digest)
)

SELECT substr(digest, 8, 12) AS id, digest, metadata, body
FROM stored_manifests ANTI JOIN unused USING (digest)
WHERE kind IN ('BenchmarkProtocol', 'ExecutionEnvironment')
ORDER BY digest;
