-- One row per row of all_runs, ranked as in ranks, but with the retired timings taking part.
-- key: run_digest
CREATE VIEW all_ranks AS
SELECT
    r.run_digest, r.comparison_key, k.rank_with_retired AS rank, k.tier_with_retired AS tier,
    k.board_rank
FROM stored_ranks AS k
JOIN record_versions AS r USING (version);
