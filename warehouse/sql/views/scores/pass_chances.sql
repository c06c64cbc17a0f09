-- The rows of problem_pass_at_k for the chosen problems. Internal.
CREATE MACRO pass_chances(chosen) AS TABLE
-- As a product of each draw's chance to be wrong, since the binomials overflow.
SELECT
    name,
    level,
    problem,
    k,
    1 - product(greatest(due - correct - k + 1, 0) / (due - k + 1))
        OVER (PARTITION BY name, level, problem ORDER BY k) AS chance
FROM (SELECT *, unnest(range(1, due + 1)) AS k FROM problem_samples(chosen)) AS draws;
