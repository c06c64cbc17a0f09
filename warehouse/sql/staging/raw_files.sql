-- One row per content and address that was loaded. Join on raw_sha256 to trace a row to its bytes,
-- which `kernelrank raw` prints.
-- key: raw_sha256, address
-- @fetched_at When these bytes were first fetched from this address.
CREATE VIEW raw_files AS
SELECT r.* REPLACE (replace(r.address, i.address, without_login(i.address)) AS address)
FROM raw_file_log AS r
JOIN ingest_log AS i ON i.ingest_id = r.ingest_id;
