-- One row per row of runs, with its place among the runs that it can be compared with.
CREATE VIEW ranks AS
SELECT r.run_digest, r.comparison_key, k.rank, k.tier, k.board_rank
FROM rank_store AS k
JOIN record_history AS r USING (version);
