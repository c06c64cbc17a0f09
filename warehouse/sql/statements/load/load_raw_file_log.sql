INSERT INTO raw_file_log
SELECT $source, $ingest, raw_sha256, address, min(fetched_at::TIMESTAMPTZ)
FROM incoming
ANTI JOIN raw_file_log USING (raw_sha256, address)
GROUP BY raw_sha256, address;
