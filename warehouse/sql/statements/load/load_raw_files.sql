INSERT INTO raw_file_log
SELECT DISTINCT ON (raw_sha256, address) source, added_by, raw_sha256, address, fetched_at
FROM staged_raw_files
ANTI JOIN raw_file_log USING (raw_sha256, address)
ORDER BY added_by, fetched_at::TIMESTAMPTZ, source;
