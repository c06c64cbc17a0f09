-- One row per imported trace, kernel and solution, scored against today's bounds and board.
-- @name The trace's name.
-- @operation The kernel's name, as the trace gives it.
-- @workloads_timed Number of the kernel's workloads that passed with a latency; null for an
--   unknown kernel.
-- @workloads Number of the kernel's workloads; null for an unknown kernel.
-- @sol_score The mean score over all the kernel's workloads, a failed or missing one counting 0.
-- @latency_ns Geometric mean over the timed workloads, in nanoseconds.
-- @projected_rank The place that the score would take on the current board. An estimate: local
--   clocks are rarely locked. Null if why_unranked is set.
-- @why_unranked Why there is no projected rank, in words.
-- @solution The solution's name; empty if the trace gives none.
-- @timed_score The mean score over the timed workloads alone.
-- @hardware The GPUs that the trace names.
-- @stack The stack of the current board; null if it has no entries.
-- @board_size Number of users on the current board.
-- @best_score The highest score on the current board.
CREATE VIEW solution_projections AS
WITH entrants AS (
    SELECT operation, gpu, stack, sol_score
    FROM boards
    JOIN stacks USING (gpu, stack)
    WHERE source = 'sol-execbench' AND is_current_stack AND NOT is_reference
),

-- Until somebody has entered, no board's row names a GPU.
official AS (
    SELECT coalesce(list(DISTINCT gpu), ['NVIDIA B200']) AS gpus
    FROM boards
    WHERE source = 'sol-execbench'
),

unread AS (
    SELECT operation FROM notice_log JOIN operation_history USING (scope)
    WHERE source = 'sol-execbench' AND level = 'failure'
        AND ingest_id = (SELECT max(ingest_id) FROM ingest_log WHERE source = 'sol-execbench')
),

tallied AS (
    SELECT
        name,
        operation,
        solution,
        count(*) FILTER (WHERE is_counted) AS attempted,
        count(latency_ms) FILTER (WHERE is_counted) AS workloads_timed,
        count(sol_score) FILTER (WHERE is_counted) AS scored,
        sum(sol_score ORDER BY line) FILTER (WHERE is_counted) AS total,
        exp(avg(ln(latency_ms) ORDER BY line) FILTER (WHERE is_counted)) AS latency_ms,
        coalesce(
            list_sort(list(DISTINCT coalesce(hardware, 'an unnamed GPU')) FILTER (WHERE is_counted)),
            list_sort(list(DISTINCT coalesce(hardware, 'an unnamed GPU')))
        ) AS cards
    FROM trace_lines
    GROUP BY name, operation, solution
),

judged AS (
    SELECT
        t.*,
        o.workloads,
        array_to_string(t.cards, ' and ') AS hardware,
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
            CASE WHEN len(t.cards) > 1 OR NOT list_contains(official.gpus, board_gpu(t.cards[1])) THEN
                'other GPU: it ran on ' || array_to_string(t.cards, ' and ')
                || ', and the board is for ' || array_to_string(list_sort(official.gpus), ' or ')
            END,
            CASE WHEN t.scored < t.attempted THEN 'a workload has no usable baseline and bound' END,
            CASE WHEN t.operation NOT IN (SELECT operation FROM entrants)
                AND t.operation IN (SELECT operation FROM unread)
                THEN 'the last ingest could not read the board'
            END
        ), '') END AS why_unranked
    FROM tallied AS t
    CROSS JOIN official
    LEFT JOIN operations AS o
        ON o.source = 'sol-execbench' AND o.is_current AND o.operation = t.operation
),

placed AS (
    SELECT
        j.name,
        j.operation,
        j.solution,
        max(e.stack) AS stack,
        count(*) AS board_size,
        max(e.sol_score) AS best_score,
        -- Boards give six decimals.
        count(*) FILTER (WHERE e.sol_score > round(j.sol_score, 6)) AS ahead
    FROM judged AS j
    JOIN entrants AS e ON e.operation = j.operation
    WHERE j.why_unranked IS NOT NULL OR e.gpu = board_gpu(j.cards[1])
    GROUP BY j.name, j.operation, j.solution
)

SELECT
    j.name,
    j.operation,
    CASE WHEN j.workloads IS NOT NULL THEN j.workloads_timed END AS workloads_timed,
    j.workloads,
    j.sol_score,
    floor(j.latency_ms * 1e6 + 0.5)::BIGINT AS latency_ns,
    CASE WHEN j.why_unranked IS NULL THEN coalesce(p.ahead, 0) + 1 END AS projected_rank,
    j.why_unranked,
    j.solution,
    j.timed_score,
    j.hardware,
    p.stack,
    coalesce(p.board_size, 0) AS board_size,
    p.best_score
FROM judged AS j
LEFT JOIN placed AS p ON p.name = j.name AND p.operation = j.operation AND p.solution = j.solution;
