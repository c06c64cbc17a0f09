-- One row per chosen problem of each evaluation, baseline mode and doubt about its score, and one
-- with a null doubt for each that is scored. A null mode stands for correctness.
CREATE MACRO internal.problem_doubts(chosen) AS TABLE
WITH problems AS MATERIALIZED (FROM problem_samples(chosen)),

pairs AS MATERIALIZED (
    SELECT DISTINCT ON (name, level, baseline, problem)
        name, level, baseline, problem, why_left_out, version, outcome, hardware, "precision"
    FROM judged_pairs
    ORDER BY name, level, baseline, problem, why_left_out
),

results AS (
    SELECT
        name,
        level,
        problem,
        min(latency_ms) FILTER (WHERE outcome = 'correct') AS best_ms,
        bool_or(is_excessive) AS is_excessive
    FROM judged_samples
    GROUP BY name, level, problem
)

SELECT name, level, NULL::VARCHAR AS baseline, problem, unnest([
    NULL,
    CASE WHEN samples = 0 THEN 'There is no result, which counts as failed in pass@k' END,
    CASE WHEN samples BETWEEN 1 AND due - 1 THEN 'A missing sample counts as failed' END,
    CASE WHEN unreadable > 0 THEN 'An unreadable sample counts as failed' END,
    CASE WHEN known_from = 'file'
        THEN 'The level''s problems are unknown without --ref, so those in the file are taken for all'
    END
]) AS doubt
FROM problems
UNION ALL
SELECT t.name, t.level, m.baseline, t.problem, unnest(CASE
    WHEN p.problem IS NULL THEN ['Left out, as there is no baseline']
    WHEN p.why_left_out IS NOT NULL THEN ['Left out, as ' || p.why_left_out]
    ELSE [
        NULL,
        CASE
            WHEN t.samples = 0 THEN 'There is no result, which counts as failed in fast_p'
            WHEN p.outcome IS NULL THEN 'There is no readable first sample, which counts as failed'
            WHEN p.outcome = 'not_timed' THEN 'A correct result without a runtime counts as failed'
        END,
        CASE WHEN s.is_excessive THEN 'KernelBench marked a sample as an excessive_speedup' END,
        CASE WHEN b.latency_ms > 10 * s.best_ms
            THEN 'A speedup is over 10, which often means that work was skipped'
        END,
        CASE WHEN p.outcome = 'correct' AND same_card(p.hardware, b.hardware) IS NULL
            THEN 'One side does not name its GPU in full, so the two may differ'
        END,
        CASE WHEN p."precision" IS NULL OR b."precision" IS NULL THEN
            'The precision of ' || concat_ws(
                ' and of ',
                CASE WHEN p."precision" IS NULL THEN 'the evaluation' END,
                CASE WHEN b."precision" IS NULL THEN 'the baseline' END
            ) || ' is unknown, and KernelBench''s scripts time baselines in bf16 but evaluate in fp32'
        END,
        CASE WHEN list_contains(b.flags, 'problem_assumed')
            THEN 'The version that the baseline timed is assumed from the problems'' names'
        END,
        CASE WHEN list_contains(b.flags, 'retired') THEN 'Upstream has retired the baseline' END,
        CASE WHEN before_l2_flush(b.measured_at)
            THEN 'The baseline was timed by the older method, without flushing the L2 cache'
        END
    ]
END)
FROM problems AS t
JOIN (
    -- evaluation_refusals tells of a level without any speedup.
    SELECT DISTINCT name, level, baseline FROM pairs
    QUALIFY bool_or(why_left_out IS NULL) OVER (PARTITION BY name, level)
) AS m ON m.name = t.name AND m.level = t.level
LEFT JOIN pairs AS p
    ON p.name = t.name AND p.level = t.level AND p.baseline = m.baseline AND p.problem = t.problem
LEFT JOIN record_versions AS b ON b.version = p.version
LEFT JOIN results AS s ON s.name = t.name AND s.level = t.level AND s.problem = t.problem;
