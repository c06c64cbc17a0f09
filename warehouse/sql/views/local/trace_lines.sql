-- One row per readable line of an imported trace, matched to today's workloads of its kernel.
-- @name The trace's name.
-- @line The line's place among the trace's records, from 1.
-- @operation The kernel's name, as the trace gives it.
-- @solution The solution's name; empty if the trace gives none.
-- @axes The sizes that the line gives, by lower-cased axis name.
-- @position The workload that the line matches; null if there is none.
-- @is_counted False if the line matches no workload, or a later line has the same one.
-- @status The harness's verdict, such as PASSED.
-- @latency_ms The latency as the trace gives it, in milliseconds; null unless the line passed.
-- @sol_score The workload's score: 0 if it failed, at most 1; null without a baseline and a
--   bound. Where the baseline is at or under the bound, 1 for reaching the bound and else 0.
CREATE VIEW trace_lines AS
WITH given AS (
    SELECT i.name, t.*
    FROM trace_history AS t
    JOIN imports AS i ON i.scope = t.scope
    WHERE t.removed_by IS NULL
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
)

SELECT
    g.name,
    g.line,
    g.operation,
    g.solution,
    g.axes,
    m."position",
    m."position" IS NOT NULL
        AND g.line = max(g.line) OVER (PARTITION BY g.name, g.operation, g.solution, m."position")
        AS is_counted,
    g.status,
    g.hardware,
    g.latency_ms,
    m.baseline_ms,
    m.bound_ms,
    CASE
        WHEN m."position" IS NULL THEN NULL
        WHEN g.latency_ms IS NULL THEN 0
        WHEN m.baseline_ms > m.bound_ms THEN (m.baseline_ms - m.bound_ms)
            / (greatest(g.latency_ms - m.bound_ms, 0) + (m.baseline_ms - m.bound_ms))
        WHEN m.baseline_ms <= m.bound_ms THEN (g.latency_ms <= m.bound_ms)::DOUBLE
    END AS sol_score,
    g.raw_sha256
FROM given AS g
LEFT JOIN matched AS m ON m.name = g.name AND m.line = g.line;
