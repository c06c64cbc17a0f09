-- An evaluation's fast_p, best_fast_p (of each problem's best sample) and pass@k, each with its 95%
-- interval: per level, and over the problems of all levels, where level is null, if every level has
-- that measure. chosen lists the problems to count, or is null for all:
-- scores('mine', ['level1/19', 'level2/3'], [0, 1, 2]).
CREATE MACRO scores(evaluation, chosen, thresholds) AS TABLE
WITH marks AS (
    SELECT level, problem, measure, baseline, p, NULL::BIGINT AS k, mark
    FROM fast_marks(chosen, thresholds)
    WHERE name = evaluation
    UNION ALL
    SELECT level, problem, 'pass_at_k', NULL, NULL, k, chance
    FROM pass_chances(chosen)
    WHERE name = evaluation
),

shares AS (
    SELECT measure, baseline, p, k, level,
        avg(mark ORDER BY level, problem) AS share,
        count(*) AS problems
    FROM marks
    GROUP BY measure, baseline, p, k, ROLLUP (level)
    QUALIFY level IS NOT NULL OR count(DISTINCT level) = max(count(DISTINCT level)) OVER ()
)

SELECT
    *,
    wilson_bound(share, problems, -1) AS ci95_low,
    wilson_bound(share, problems, 1) AS ci95_high
FROM (
    FROM shares
    UNION ALL BY NAME
    -- It adds no row, but refuses an unknown name even where there are no marks.
    SELECT NULL AS measure FROM named_evaluations([evaluation]) HAVING count(*) = 0
) AS checked
ORDER BY baseline NULLS FIRST, measure DESC, p, k, level NULLS LAST;
