-- One row per imported trace, kernel, solution and card, scored against today's bounds and board.
-- projections describes the columns.
-- key: name, operation, solution, hardware
CREATE VIEW internal.solution_projections AS
WITH RECURSIVE entrants AS (
    SELECT operation, card AS gpu, stack, sol_score
    FROM boards
    JOIN stacks USING (source, card, stack)
    WHERE is_current_stack AND NOT is_reference
),

tallied AS (
    SELECT
        name,
        operation,
        solution,
        hardware,
        count(*) FILTER (WHERE is_counted) AS attempted,
        count(latency_ms) FILTER (WHERE is_counted) AS workloads_timed,
        count(sol_score) FILTER (WHERE is_counted) AS scored,
        sum(sol_score ORDER BY line) FILTER (WHERE is_counted) AS total,
        exp(avg(ln(latency_ms) ORDER BY line) FILTER (WHERE is_counted)) AS latency_ms,
        bool_or(is_counted AND is_impossible) AS is_impossible,
        list([latency_ms, baseline_ms, bound_ms] ORDER BY line) FILTER (WHERE is_counted) AS times
    FROM trace_lines
    GROUP BY name, operation, solution, hardware
),

judged AS (
    SELECT
        t.*,
        o.workloads,
        b.gpu,
        CASE WHEN t.scored = t.attempted THEN t.total / o.workloads END AS sol_score,
        CASE WHEN t.scored = t.attempted THEN t.total / nullif(t.workloads_timed, 0) END
            AS timed_score,
        CASE WHEN o.workloads IS NULL THEN 'unknown kernel' ELSE nullif(concat_ws(
            '; ',
            CASE WHEN t.workloads_timed < t.attempted THEN
                'failed run: ' || (t.attempted - t.workloads_timed) || ' of ' || t.attempted
                || ' workloads did not pass with a latency'
            END,
            CASE WHEN t.attempted < o.workloads THEN
                'partial run: ' || t.attempted || ' of ' || o.workloads || ' workloads'
            END,
            CASE WHEN t.is_impossible THEN
                'impossible time: no kernel is this fast, so check that it runs and is timed in ms'
            END,
            CASE
                WHEN b.gpu IS NULL THEN 'other GPU: it ran on '
                    || coalesce(t.hardware, 'an unnamed GPU') || ', and the board is for ' || b.official
                WHEN t.scored < t.attempted AND NOT t.is_impossible
                    THEN 'a workload has no usable baseline and bound'
            END,
            CASE WHEN t.operation NOT IN (SELECT operation FROM entrants)
                AND t.operation IN (SELECT operation FROM unread_kernels)
                THEN 'the last ingest could not read the board'
            END
        ), '') END AS why_unranked
    FROM tallied AS t
    JOIN trace_cards AS b ON b.hardware IS NOT DISTINCT FROM t.hardware
    LEFT JOIN operations AS o
        ON o.source = 'sol-execbench' AND o.is_current AND o.operation = t.operation
),

placed AS MATERIALIZED (
    SELECT
        j.*,
        max(e.stack) AS stack,
        count(e.operation) AS board_size,
        max(e.sol_score) AS best_score,
        -- Boards give six decimals.
        count(*) FILTER (WHERE e.sol_score > round(j.sol_score, 6)) AS ahead,
        max(e.sol_score) FILTER (WHERE e.sol_score <= round(j.sol_score, 6)) AS chaser_score
    FROM judged AS j
    LEFT JOIN entrants AS e ON e.operation = j.operation AND (j.gpu IS NULL OR e.gpu = j.gpu)
    GROUP BY ALL
),

-- The score falls as all times grow by one factor, so halving steps find the last that keeps the rank.
slowed AS (
    SELECT
        name, operation, solution, hardware, times, chaser_score,
        1::DOUBLE AS factor, 16::DOUBLE AS step
    FROM placed
    WHERE why_unranked IS NULL AND chaser_score > 0
    UNION ALL
    SELECT
        name, operation, solution, hardware, times, chaser_score,
        CASE
            WHEN list_avg([workload_score(t[1] * factor * exp(step), t[2], t[3]) FOR t IN times])
                >= chaser_score THEN factor * exp(step)
            ELSE factor
        END,
        step / 2
    FROM slowed
    WHERE step > 1e-8
)

SELECT
    j.name,
    j.operation,
    CASE WHEN j.workloads IS NOT NULL THEN j.workloads_timed END AS workloads_timed,
    j.workloads,
    j.sol_score,
    floor(j.latency_ms * 1e6 + 0.5)::BIGINT AS latency_ns,
    CASE WHEN j.why_unranked IS NULL THEN j.ahead + 1 END AS projected_rank,
    j.why_unranked,
    j.solution,
    j.timed_score,
    j.hardware,
    j.stack,
    j.board_size,
    j.best_score,
    j.attempted - j.workloads_timed AS workloads_failed,
    j.is_impossible,
    s.chaser_score,
    s.factor - 1 AS margin
FROM placed AS j
LEFT JOIN (FROM slowed WHERE step <= 1e-8) AS s
    ON s.name = j.name AND s.operation = j.operation AND s.solution = j.solution
    AND s.hardware IS NOT DISTINCT FROM j.hardware;
