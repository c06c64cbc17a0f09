-- One row per record that counts as a run, retired or not.
-- key: run_digest
CREATE VIEW internal.counted_records AS FROM held_records WHERE reason IS NULL;
