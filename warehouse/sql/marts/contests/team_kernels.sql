-- What does a team hold, and where would a speed-up gain it most? One row per source, user and
-- current ranking that the user has entered. The estimates treat a kernel as one workload, with the
-- geometric means of its baselines and bounds, that has the user's score.
-- key: source, user_id, comparison_key, operation
-- @place Dense rank by latency among the entrants.
-- @entrants Number of entrants in the ranking.
-- @latency_ns The user's lowest latency, in nanoseconds.
-- @holds_record Whether the user holds the latency record. Of equal latencies, the earlier does.
-- @record_ns The record, in nanoseconds.
-- @record_holder The newest name of who holds the record.
-- @gap How much slower than the record, as a fraction: 0.05 is 5% slower.
-- @board_rank The user's rank on NVIDIA's board, by score; null if not on it.
-- @leads Whether the user is first on that board.
-- @sol_score The user's score on the board or, off the board, their highest.
-- @next_score The nearest higher score of another user; null if there is none.
-- @speedup_to_next An estimate of how many times as fast the user must get to reach next_score.
-- @score_gain An estimate of the score gained by getting 1.1 times as fast.
CREATE VIEW team_kernels AS
WITH entered AS (
    SELECT
        source,
        operation,
        comparison_key,
        user_id,
        t.sol_score,
        min(t.sol_score) OVER (
            PARTITION BY source, operation, comparison_key ORDER BY t.sol_score
            RANGE BETWEEN 1e-9 FOLLOWING AND UNBOUNDED FOLLOWING
        ) AS next_score
    FROM team_entries AS t
),

placed AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY source, operation, comparison_key) AS entrants
    FROM leaderboard
    WHERE host IS NULL
)

SELECT
    source,
    p.user_id,
    p.implementation AS username,
    operation,
    p.kernel_id,
    o.collection,
    p.gpu,
    p.card,
    p.stack,
    p.place,
    p.entrants,
    p.latency_ns,
    coalesce(r.user_id = p.user_id, false) AS holds_record,
    r.latency_ns AS record_ns,
    r.holder AS record_holder,
    p.gap,
    p.board_rank,
    coalesce(p.board_rank = 1, false) AS leads,
    e.sol_score,
    CASE WHEN e.sol_score IS NOT NULL THEN e.next_score END AS next_score,
    implied_latency(e.sol_score, p.baseline_ns, p.bound_ns)
        / nullif(implied_latency(e.next_score, p.baseline_ns, p.bound_ns), 0) AS speedup_to_next,
    CASE WHEN e.sol_score > 0 AND p.baseline_ns > p.bound_ns THEN
        (p.baseline_ns - p.bound_ns) / (
            greatest(implied_latency(e.sol_score, p.baseline_ns, p.bound_ns) / 1.1 - p.bound_ns, 0)
            + p.baseline_ns - p.bound_ns
        ) - least(e.sol_score, 1)
    END AS score_gain,
    p.run_digest,
    comparison_key,
    workload
FROM placed AS p
JOIN operations AS o USING (source, operation, workload_digest)
JOIN entered AS e USING (source, operation, comparison_key, user_id)
JOIN standing_records AS r USING (source, operation, comparison_key);
