-- One row per readable line of an imported trace, matched to today's workloads of its kernel.
-- key: name, line
-- @line The line's place among the trace's records, from 1.
-- @operation The kernel's name on the board; as the trace gives it if the board has none.
-- @solution The solution's name; empty if the trace gives none.
-- @axes The sizes that the line gives, by lower-cased axis name.
-- @position The workload that the line matches; null if there is none.
-- @is_counted False if a later line has the same workload on the same card, or if the line matches
--   none of a known kernel's workloads.
-- @status The harness's verdict, such as PASSED.
-- @hardware The card, spelled as in the first line of this kernel and solution that ran on it.
-- @latency_ms The latency as the trace gives it, in milliseconds; null unless the line passed.
-- @sol_score The workload's score: 0 if it failed, at most 1. It is null without a baseline and a
--   bound, as on another card than the board's, and for an impossible time. Where the baseline is
--   at or under the bound, 1 for reaching the bound and else 0.
-- @is_impossible Whether no kernel can be this fast: the line is under 100 ns, or under a 300th
--   of its bound, or under both 800 ns and a tenth of its bound. Or its solution's counted lines on
--   this card are under a tenth of their bounds by geometric mean.
CREATE VIEW trace_lines AS
WITH given AS (
    SELECT
        i.name,
        t.* EXCLUDE (operation, hardware),
        coalesce(k.operation, t.operation) AS operation,
        k.operation IS NOT NULL AS is_known,
        first(t.hardware) OVER (
            PARTITION BY i.name, coalesce(k.operation, t.operation), t.solution, card_words(t.hardware)
            ORDER BY t.line
        ) AS hardware
    FROM held_trace_lines AS t
    JOIN imports AS i ON i.scope = t.scope
    LEFT JOIN trace_kernels AS k ON k.definition = t.operation
),

today AS (
    SELECT w.*
    FROM workloads AS w
    JOIN operations AS o USING (source, operation, workload_digest)
    WHERE o.source = 'sol-execbench' AND o.is_current
),

-- Lines with the same axes take the workloads in order, and start again on a second run.
matched AS (
    SELECT g.name, g.line, w."position", w.baseline_ms, w.bound_ms, g.occurrence
    FROM given AS g
    JOIN today AS w ON w.operation = g.operation
    WHERE list_has_all(map_entries(w.axes), map_entries(g.axes))
    QUALIFY row_number() OVER (PARTITION BY g.name, g.line ORDER BY w."position") - 1
        = (g.occurrence - 1) % count(*) OVER (PARTITION BY g.name, g.line)
),

placed AS (
    SELECT
        g.*,
        m."position",
        CASE WHEN o.hardware IS NULL THEN m.baseline_ms END AS baseline_ms,
        CASE WHEN o.hardware IS NULL THEN m.bound_ms END AS bound_ms,
        (m."position" IS NOT NULL OR NOT g.is_known) AND g.line = max(g.line) OVER (
            PARTITION BY g.name, g.operation, g.solution, g.hardware, m."position",
                CASE WHEN NOT g.is_known THEN g.axes::VARCHAR || coalesce(g.variant, g.occurrence) END
        ) AS is_counted
    FROM given AS g
    LEFT JOIN matched AS m ON m.name = g.name AND m.line = g.line
    LEFT JOIN trace_cards AS o ON o.hardware = g.hardware AND o.is_other
),

-- A bound is an estimate, which the boards' leaders beat by up to half. Their least time is 896 ns.
judged AS (
    SELECT
        *,
        latency_ms IS NOT NULL AND coalesce(
            latency_ms < greatest(1e-4, bound_ms / 300, least(8e-4, coalesce(bound_ms, 0) / 10))
            OR avg(CASE WHEN is_counted THEN ln(latency_ms / nullif(bound_ms, 0)) END)
                OVER (PARTITION BY name, operation, solution, hardware) < ln(0.1),
            false
        ) AS is_impossible
    FROM placed
)

SELECT
    name,
    line,
    operation,
    solution,
    axes,
    "position",
    is_counted,
    status,
    hardware,
    latency_ms,
    baseline_ms,
    bound_ms,
    CASE
        WHEN is_impossible OR baseline_ms IS NULL OR bound_ms IS NULL THEN NULL
        WHEN latency_ms IS NULL THEN 0
        ELSE workload_score(latency_ms, baseline_ms, bound_ms)
    END AS sol_score,
    raw_sha256,
    is_impossible
FROM judged;
