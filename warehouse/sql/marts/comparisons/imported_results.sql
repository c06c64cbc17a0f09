-- The rows that evaluations and traces give to comparable_results, which describes the columns.
CREATE VIEW internal.imported_results AS
WITH evaluated AS (
    SELECT
        'evaluation' AS kind,
        'eval' AS prefix,
        s.name,
        unnest(CASE WHEN s.is_first THEN ['first', 'best'] ELSE ['best'] END) AS implementation,
        'level' || s.level || '/' || s.problem AS pairing_key,
        coalesce(s.operation, pairing_key) AS operation,
        s.outcome AS status,
        s.outcome IN ('correct', 'not_timed') AS passed,
        s.latency_ms,
        s.hardware,
        s."precision",
        s.problem_sha256,
        false AS is_assumed,
        s.level,
        s.sample_id,
        s.is_excessive,
        s.raw_sha256,
        s.why_impossible
    FROM evaluation_samples AS s
),

traced AS (
    SELECT
        'trace' AS kind,
        'trace' AS prefix,
        l.name,
        l.solution AS implementation,
        array_to_string([e.key || '=' || e.value FOR e IN map_entries(l.axes)], ' ') AS sizes,
        to_json([l.operation, coalesce(w.case_id, sizes)])::VARCHAR AS pairing_key,
        l.operation,
        sizes AS workload,
        l.status,
        upper(l.status) = 'PASSED' AS passed,
        l.latency_ms,
        l.hardware,
        h.uuid,
        coalesce(l."position", h.variant, h.occurrence) AS turn,
        impossible_time_reason(l.latency_ms, l.is_impossible) AS why_impossible,
        h.measured_at AS stamped_at,
        l.raw_sha256
    FROM trace_lines AS l
    JOIN imports AS i ON i.kind = 'trace' AND i.name = l.name
    JOIN held_trace_lines AS h ON h.scope = i.scope AND h.line = l.line
    LEFT JOIN (
        FROM workloads JOIN operations USING (source, operation, workload_digest)
        SELECT operation, "position", case_id
        WHERE source = 'sol-execbench' AND is_current
    ) AS w ON w.operation = l.operation AND w."position" = l."position"
    QUALIFY l.line = max(l.line) OVER (PARTITION BY l.name, l.solution, l.hardware, pairing_key, turn)
)

FROM evaluated UNION ALL BY NAME SELECT * EXCLUDE (sizes) FROM traced;
