-- all_runs with their ranks and the gap to first place. Quicker than joining the two.
-- key: run_digest
CREATE VIEW internal.ranked_runs AS
SELECT
    r.* EXCLUDE (version, scope),
    k.rank,
    k.tier,
    k.board_rank,
    k.group_size,
    k.best_ns,
    r.latency_ns / k.best_ns - 1 AS gap
FROM counted_as_of('infinity') AS r
JOIN stored_ranks AS k ON k.version = r.version;
