-- Who leads this kernel, and what must I beat? One row per comparison key, operation and entrant:
-- in a contest each user's fastest entry, and else each implementation's timing. place is by
-- latency and board_rank by score, and the two can disagree. Delisted kernels are left out.
-- @is_current Whether the ranking is today's: for entries, today's definition, on SOL's current
--   stack; for timings, a file that upstream still has.
-- @place Dense rank by latency among the entrants. Unlike rank, it skips a user's slower results.
-- @tier Like place, but timings within noise of each other share a tier. Null for entries.
-- @behind_ns How much slower than first place, in nanoseconds.
-- @gap How much slower than first place, as a fraction: 0.05 is 5% slower.
-- @sol_score This result's score.
-- @board_rank The user's rank on NVIDIA's board, by score; null if not on it.
-- @board_score The user's score on NVIDIA's board, which can belong to another of their results.
CREATE VIEW leaderboard AS
WITH entered AS MATERIALIZED (SELECT * FROM team_entries),

named_entries AS (
    SELECT source, operation, comparison_key, username, latency_ns
    FROM entered
    JOIN user_history USING (source, user_id)
),

-- Choosing each user's result on a few columns first keeps the others out of the sort.
chosen AS (
    SELECT
        operation,
        r.version,
        t.board_rank,
        CASE WHEN t.board_rank IS NOT NULL THEN t.sol_score END AS board_score
    FROM record_history AS r
    JOIN entered AS t USING (source, operation, comparison_key, user_id, latency_ns)
    WHERE r.reason IS NULL AND r.removed_by IS NULL
    QUALIFY row_number() OVER (
        PARTITION BY source, operation, comparison_key, user_id ORDER BY r.observed_at, r.external_id
    ) = 1
    -- Where a source gives no user id, the name tells entrants apart. A user who has had that name
    -- is not listed again for a result that is no faster.
    UNION ALL
    SELECT operation, version, NULL AS board_rank, NULL AS board_score
    FROM record_history AS r
    SEMI JOIN listed_operations USING (source, operation)
    ANTI JOIN named_entries AS n
        ON n.source = r.source AND n.operation = r.operation AND n.comparison_key = r.comparison_key
        AND n.username = r.implementation AND n.latency_ns <= r.latency_ns
    WHERE host IS NULL AND user_id IS NULL AND reason IS NULL AND removed_by IS NULL
    QUALIFY row_number() OVER (
        PARTITION BY source, operation, comparison_key, implementation
        ORDER BY latency_ns, observed_at, external_id
    ) = 1
),

fastest AS (
    SELECT r.*, board_rank, board_score
    FROM run_versions_as_of('infinity') AS r
    JOIN chosen USING (operation, version)
    UNION ALL BY NAME
    SELECT * EXCLUDE (best_ns, gap) FROM ranked_runs WHERE host IS NOT NULL AND source <> 'local'
)

SELECT
    f.source,
    f.operation,
    f.kernel_id,
    f.gpu,
    f.host,
    f.stack,
    CASE
        WHEN f.host IS NULL THEN o.is_current AND coalesce(s.is_current_stack, true)
        ELSE NOT bool_and(list_contains(f.flags, 'retired')) OVER contest
    END AS is_current,
    dense_rank() OVER (contest ORDER BY f.latency_ns) AS place,
    f.tier,
    f.implementation,
    f.user_id,
    f.mode,
    f.latency_ns,
    f.ci95_low_ns,
    f.ci95_high_ns,
    min(f.latency_ns) OVER contest AS best_ns,
    f.latency_ns - min(f.latency_ns) OVER contest AS behind_ns,
    f.latency_ns / min(f.latency_ns) OVER contest - 1 AS gap,
    f.sol_score,
    f.board_rank,
    f.board_score,
    o.baseline_ns,
    o.bound_ns,
    f.speedup,
    f.measured_at,
    f.flags,
    f.external_id,
    f.run_digest,
    f.comparison_key,
    f.workload_digest,
    f.statistic,
    f.spread_low_ns,
    f.spread_high_ns,
    f.peak_memory_mb
FROM fastest AS f
JOIN operations AS o
    ON o.source = f.source AND o.operation = f.operation AND o.workload_digest = f.workload_digest
LEFT JOIN stacks AS s ON f.source = 'sol-execbench' AND s.gpu = f.gpu AND s.stack = f.stack
WINDOW contest AS (PARTITION BY f.source, f.operation, f.comparison_key);
