-- For each chosen problem and each k up to n, the number of sample ids in its level's file: the chance
-- that one of k samples, drawn without replacement, is correct, 1 - C(n - correct, k) / C(n, k). A
-- correct sample need not be timed. A missing or unreadable one counts as wrong.
CREATE MACRO internal.pass_chances(chosen) AS TABLE
-- As a product of each draw's chance to be wrong, since the binomials overflow.
SELECT
    name,
    level,
    problem,
    k,
    1 - product(greatest(due - correct - k + 1, 0) / (due - k + 1))
        OVER (PARTITION BY name, level, problem ORDER BY k) AS chance
FROM (SELECT *, unnest(range(1, due + 1)) AS k FROM problem_samples(chosen)) AS draws;
