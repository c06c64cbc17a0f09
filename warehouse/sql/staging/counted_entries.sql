-- One row per counted entry in a contest, where results pile up and the fastest holds the record.
-- key: run_digest
CREATE VIEW internal.counted_entries AS
SELECT * EXCLUDE (host, sitting_id, mode, "precision", is_retired) FROM counted_records WHERE is_entry;
