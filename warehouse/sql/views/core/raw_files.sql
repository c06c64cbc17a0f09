-- One row per content and address that was loaded. Join on raw_sha256 to trace a row to its bytes.
-- @fetched_at When these bytes were first fetched from this address.
-- @archive_path The gzip file that holds the bytes, from the data folder.
CREATE VIEW raw_files AS
SELECT
    *,
    'archive/objects/' || raw_sha256[:2] || '/' || raw_sha256 || '.gz' AS archive_path
FROM raw_file_log;
