-- How well an evaluation fits each level that its host timed. Few pairs correlate by chance.
WITH baselines AS (
    SELECT
        TRY_CAST(regexp_extract(r.operation, '^level(\d+)/', 1) AS INTEGER) AS level,
        TRY_CAST(regexp_extract(r.operation, '/(\d+)', 1) AS BIGINT) AS problem,
        avg(ln(r.latency_ns)) AS log_latency
    FROM imports AS i
    JOIN runs AS r ON r.source = i.baseline_source AND r.host = i.host
    WHERE i.scope = $1
    GROUP BY ALL
),

results AS (
    SELECT problem, avg(ln(latency_ns)) AS log_latency
    FROM sample_history
    WHERE scope = $1 AND removed_by IS NULL
    GROUP BY problem
)

SELECT
    level,
    count(*) AS problems,
    coalesce(max(b.problem), 0) AS last,
    count(s.problem) AS matched,
    CASE WHEN count(s.log_latency) >= 15 AND isfinite(corr(b.log_latency, s.log_latency))
        THEN corr(b.log_latency, s.log_latency)
    END AS correlation
FROM baselines AS b
LEFT JOIN results AS s ON s.problem = b.problem
WHERE level IS NOT NULL
GROUP BY level
ORDER BY level
