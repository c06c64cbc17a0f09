-- One row per row of runs, with its place among the runs that it can be compared with.
-- key: run_digest
CREATE VIEW ranks AS
SELECT r.run_digest, r.comparison_key, k.rank, k.tier, k.board_rank
FROM stored_ranks AS k
JOIN record_versions AS r USING (version)
WHERE NOT r.is_retired;
