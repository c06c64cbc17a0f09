-- One row per ingest, as it was noted.
-- key: ingest_id
CREATE VIEW internal.logged_ingests AS FROM ingest_log;
