-- One row per imported evaluation whose level is plainly wrong. Its file does not state one.
-- key: name, level
CREATE VIEW internal.level_faults AS
WITH results AS MATERIALIZED (
    SELECT scope, problem, avg(ln(latency_ms)) AS log_latency
    FROM held_samples
    GROUP BY scope, problem
),

strays AS (
    SELECT r.scope, count(*) AS problems, count(*) - count(l.problem) AS unknown_problems
    FROM results AS r
    LEFT JOIN level_problems AS l ON l.scope = r.scope AND l.problem = r.problem
    GROUP BY r.scope
),

-- Slow kernels have slow baselines, and across levels the two are unrelated.
likeness AS (
    SELECT
        i.scope,
        b.level,
        b.level = i.level AS is_own,
        CASE WHEN isfinite(corr(b.log_latency, r.log_latency))
            THEN corr(b.log_latency, r.log_latency)
        END AS correlation,
        -- Few pairs correlate by chance.
        correlation > greatest(0.5, 3.5 / sqrt(count(*))) AS is_related
    FROM imports AS i
    JOIN results AS r ON r.scope = i.scope AND r.log_latency IS NOT NULL
    JOIN (
        SELECT source, host, level, problem, avg(ln(latency_ms)) AS log_latency
        FROM problem_baselines
        GROUP BY source, host, level, problem
    ) AS b ON b.source = i.baseline_source AND b.host = i.host AND b.problem = r.problem
    GROUP BY i.scope, b.level, i.level
),

followed AS (
    SELECT
        scope,
        arg_max(level, correlation) FILTER (WHERE is_related) AS level,
        max(correlation) - coalesce(max(correlation) FILTER (WHERE is_own), 0) AS lead
    FROM likeness
    GROUP BY scope
),

signs AS (
    SELECT
        i.name,
        i.level,
        lower(regexp_extract(i.paths[1], '[^/]*/?[^/]*$')) AS folder_and_file,
        regexp_extract_all(folder_and_file, 'level[ _-]?([1-9])(?:\D|$)', 1) AS named_levels,
        CASE
            WHEN 3 * s.unknown_problems > s.problems THEN
                s.unknown_problems || ' of its ' || s.problems || ' problem numbers are not in level '
                || i.level
            WHEN f.level <> i.level AND f.lead > 0.3 THEN
                'its runtimes follow the baselines of level ' || f.level
            WHEN f.level IS DISTINCT FROM i.level
                AND NOT list_contains(named_levels, i.level::VARCHAR)
                -- As level1-3 does, a name may span several levels.
                AND NOT regexp_matches(folder_and_file, 'level[ _-]?\d[-_,+]\d(\D|$)')
                THEN 'the name of its file or folder says level ' || named_levels[-1]
        END AS sign
    FROM imports AS i
    JOIN strays AS s ON s.scope = i.scope
    LEFT JOIN followed AS f ON f.scope = i.scope
)

SELECT name, level, 'the level is wrong: ' || sign AS fault FROM signs WHERE sign IS NOT NULL;
