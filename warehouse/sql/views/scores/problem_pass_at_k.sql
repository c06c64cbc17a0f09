-- One row per problem of an imported evaluation and k, from 1 to the problem's number of samples.
-- @name The evaluation's name.
-- @level The KernelBench level.
-- @problem The problem's number within its level.
-- @k How many samples are drawn.
-- @chance The chance that one of k samples, drawn without replacement, is correct:
--   1 - C(samples - correct, k) / C(samples, k). A correct sample need not be timed. An
--   unreadable one counts as wrong.
CREATE VIEW problem_pass_at_k AS
WITH draws AS (
    SELECT
        name,
        level,
        problem,
        row_number() OVER (same_problem ORDER BY sample_id) AS k,
        count(*) OVER same_problem AS samples,
        count(*) FILTER (WHERE outcome NOT IN ('correct', 'not_timed')) OVER same_problem AS wrong
    FROM (
        SELECT name, level, problem, sample_id, outcome FROM evaluation_samples
        UNION ALL
        SELECT name, level, problem, sample_id, 'unreadable' FROM unreadable_samples
    ) AS every_sample
    WINDOW same_problem AS (PARTITION BY name, level, problem)
)

-- As a product of each draw's chance to be wrong, since the binomials overflow.
SELECT
    name,
    level,
    problem,
    k,
    1 - product(greatest(wrong - k + 1, 0) / (samples - k + 1))
        OVER (PARTITION BY name, level, problem ORDER BY k) AS chance
FROM draws;
