-- The rows of evaluation_pairs, each with the figures of its problem's first sample, if it has one.
-- key: name, level, version
CREATE VIEW internal.judged_pairs AS
-- A problem whose first sample names no card is taken to share one with the rest of the file.
WITH file_cards AS (
    SELECT
        r.scope,
        b.hardware,
        bool_or(same_card(r.hardware, b.hardware) IS NOT FALSE) AS may_be_same,
        min(r.hardware) AS card
    FROM (SELECT DISTINCT scope, hardware FROM held_samples WHERE hardware IS NOT NULL) AS r
    CROSS JOIN (SELECT DISTINCT hardware FROM counted_timings) AS b
    GROUP BY r.scope, b.hardware
),

matched AS (
    SELECT
        i.name,
        i.level,
        i."precision",
        b.baseline,
        b.problem,
        b.operation,
        s.* EXCLUDE (name, level, problem, operation, "precision"),
        why_unlike(
            CASE WHEN s.hardware IS NULL THEN c.may_be_same ELSE same_card(s.hardware, b.hardware) END,
            i."precision" = b."precision",
            e.problem_sha256 = b.problem_sha256
        ) AS unlike,
        CASE
            WHEN f.fault IS NOT NULL THEN f.fault
            WHEN unlike = 'other GPU' THEN 'the GPU differs: ' || coalesce(s.hardware, c.card)
                || ' here, and ' || b.hardware || ' in the baseline'
            WHEN unlike = 'other precision' THEN 'the precision differs: ' || i."precision"
                || ' here, and ' || b."precision" || ' in the baseline'
            WHEN i.problem_version IS NULL THEN 'the problems'' version is unknown'
            WHEN b.problem IS NULL THEN 'the baseline''s problem has no number'
            WHEN count(*) OVER (PARTITION BY i.name, i.level, b.baseline, b.problem) > 1
                THEN 'two baselines share the number'
            WHEN unlike IS NULL THEN NULL
            WHEN e.problem_sha256 IS NULL
                THEN 'the evaluated version has no single problem of that number'
            WHEN e.operation <> b.operation THEN 'the baseline timed a different problem of that number'
            ELSE 'the baseline timed a different version of the problem'
        END AS mismatch,
        CASE WHEN mismatch IS NULL THEN ln(b.latency_ms / s.latency_ms) END AS log_speedup,
        impossible_time_reason(b.latency_ms, x.run_digest IS NOT NULL) IS NOT NULL AS is_baseline_impossible,
        is_baseline_impossible OR s.outcome = 'impossible' AS is_impossible,
        e.operation AS evaluated_operation,
        b.run_digest,
        b.version
    FROM imports AS i
    JOIN problem_baselines AS b
        ON b.source = i.baseline_source AND b.host = i.host AND b.level = i.level
    LEFT JOIN held_problems AS e
        ON e.scope = i.scope AND e.problem = b.problem
    LEFT JOIN evaluation_samples AS s
        ON s.name = i.name AND s.level = i.level AND s.problem = b.problem AND s.is_first
    LEFT JOIN file_cards AS c ON c.scope = i.scope AND c.hardware = b.hardware
    LEFT JOIN impossible_runs AS x ON x.run_digest = b.run_digest
    LEFT JOIN level_faults AS f ON f.name = i.name AND f.level = i.level
),

-- A few impossible times are faults of their own kernels. Ten may be a sign of the whole file's.
telling AS (
    SELECT
        *,
        CASE
            WHEN NOT is_impossible
                OR count(log_speedup) FILTER (WHERE is_impossible) OVER (PARTITION BY name, level, baseline) >= 10
                THEN log_speedup
        END AS telling_speedup
    FROM matched
),

-- Another unit is off by 1,000, and the problems' old sizes by 30. Generated kernels can truly be
-- 100 times as slow as PyTorch, and a few as much faster, but no level is 20 times as fast.
measured AS (
    SELECT
        *,
        avg(telling_speedup) OVER one_mode NOT BETWEEN -ln(300)
            AND ln(CASE WHEN count(log_speedup) OVER one_mode < 10 THEN 300 ELSE 20 END) AS is_far_off
    FROM telling
    WINDOW one_mode AS (PARTITION BY name, level, baseline)
)

SELECT
    *,
    coalesce(bool_or(is_far_off) OVER (PARTITION BY name, level), false) AS is_implausible,
    CASE
        WHEN is_implausible THEN 'the unit or the version is wrong: runtimes and baselines are too far apart'
        WHEN mismatch IS NULL AND is_baseline_impossible THEN 'the baseline''s time is impossible'
        ELSE mismatch
    END AS why_left_out
FROM measured;
