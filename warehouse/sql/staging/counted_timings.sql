-- One row per counted timing, which stands until its host times the same thing again.
-- key: run_digest
CREATE VIEW internal.counted_timings AS
SELECT * EXCLUDE (user_id, kernel_id, sol_score) FROM counted_records WHERE NOT is_entry;
