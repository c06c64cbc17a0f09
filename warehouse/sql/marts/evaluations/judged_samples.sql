-- One row per readable sample, with the outcome impossible for one whose time cannot be true.
-- key: name, level, problem, sample_id
CREATE VIEW internal.judged_samples AS
-- A problem's sizes are known from any timing of the same file.
WITH problems AS (
    SELECT DISTINCT ON (o.operation, o.raw_sha256) o.raw_sha256 AS problem_sha256, k.*
    FROM held_operations AS o
    JOIN known_shapes AS k
        ON k.source = o.source AND k.operation = o.operation AND k.workload_digest = o.workload_digest
    WHERE starts_with(o.operation, 'level')
    ORDER BY o.operation, o.raw_sha256, o.source, o.workload_digest
),

placed AS (
    SELECT
        *,
        -- A sample that names no card ran on its file's, if that has only one.
        coalesce(hardware, CASE
            WHEN min(hardware) OVER one_file = max(hardware) OVER one_file THEN min(hardware) OVER one_file
        END) AS stated_card
    FROM held_samples
    WINDOW one_file AS (PARTITION BY scope)
),

worked AS (
    SELECT
        s.*,
        i.name,
        i.level,
        i."precision",
        e.operation,
        e.problem_sha256,
        k.* EXCLUDE (source, operation, problem_sha256, dtype),
        coalesce(k.least_flops, shape_flops(k)) AS flops,
        coalesce(k.least_elements * t.activation_bytes, shape_bytes(k, t.activation_bytes, t.weight_bytes)) AS bytes,
        p.* EXCLUDE (card, dtype)
    FROM placed AS s
    JOIN imports AS i ON i.scope = s.scope
    LEFT JOIN held_problems AS e ON e.scope = s.scope AND e.problem = s.problem
    LEFT JOIN problems AS k ON k.operation = e.operation AND k.problem_sha256 = e.problem_sha256
    LEFT JOIN shape_types AS t ON t.dtype IS NOT DISTINCT FROM i."precision"
    LEFT JOIN cards AS c ON c.stated = s.stated_card
    LEFT JOIN rooflines AS p ON p.card = coalesce(c.card, s.stated_card)
        AND p.dtype IS NOT DISTINCT FROM i."precision"
),

judged AS (
    SELECT *, impossible_time_reason(latency_ms, impossibility(w) IS NOT NULL) AS why_impossible
    FROM worked AS w
    -- As in impossible_runs.
    OFFSET 0
)

SELECT
    name, level, problem, sample_id,
    CASE WHEN why_impossible IS NULL THEN outcome ELSE 'impossible' END AS outcome,
    latency_ms, latency_ns, std_ns, samples, hardware, raw_sha256, min_ns,
    "precision", operation, problem_sha256, is_excessive, why_impossible
FROM judged;
