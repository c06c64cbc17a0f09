-- One row per difference that an ingest made, as it was noted then.
CREATE VIEW internal.logged_changes AS FROM change_log;
