-- runs and ranks side by side, with the gap to first place. Quicker than joining the two.
-- @gap How much slower than first place, as a fraction: 0.05 is 5% slower.
CREATE VIEW ranked_runs AS
SELECT
    r.* EXCLUDE (version, statistic, spread_low_ns, spread_high_ns, peak_memory_mb),
    k.rank,
    k.tier,
    k.board_rank,
    k.group_size,
    k.best_ns,
    r.latency_ns / k.best_ns - 1 AS gap,
    r.statistic,
    r.spread_low_ns,
    r.spread_high_ns,
    r.peak_memory_mb
FROM run_versions_as_of('infinity') AS r
JOIN rank_store AS k ON k.version = r.version;
