-- One row per content and address that was loaded. A row's raw_sha256 leads to its bytes, which
-- `kernelrank raw` prints. The same bytes can have several addresses, so a join can repeat the row.
-- key: raw_sha256, address
-- @fetched_at When these bytes were first fetched from this address.
CREATE VIEW raw_files AS
SELECT r.* REPLACE (replace(r.address, i.address, without_login(i.address)) AS address)
FROM raw_file_log AS r
JOIN ingest_log AS i ON i.ingest_id = r.ingest_id;
