-- all_ranks, as the warehouse held it at time t. Give t a zone, as in '2026-11-24 12:00:00Z'.
CREATE MACRO all_ranks_as_of(t) AS TABLE
SELECT
    r.run_digest, r.comparison_key, k.rank_with_retired AS rank, k.tier_with_retired AS tier,
    k.board_rank
FROM ranking_as_of(t, NULL) AS k
JOIN record_versions AS r USING (version);
