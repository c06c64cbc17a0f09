-- One row per content and address that was loaded. Join on raw_sha256 to trace a row to its bytes.
-- @fetched_at When these bytes were first fetched from this address.
-- @archive_path A gzip file that holds just these bytes, from the data folder.
CREATE VIEW raw_files AS
SELECT
    r.* REPLACE (replace(r.address, i.address, without_login(i.address)) AS address),
    CASE WHEN (SELECT format_version FROM warehouse_format) = 1 THEN 'archive/objects/' ELSE 'raw/' END
        || raw_sha256[:2] || '/' || raw_sha256 || '.gz' AS archive_path
FROM raw_file_log AS r
JOIN ingest_log AS i ON i.ingest_id = r.ingest_id;
