-- One row per imported evaluation and baseline mode.
-- key: name, level, baseline
-- @problems Number of the level's problems that have a baseline in this mode which is not left out.
-- @correct Number of those whose first sample is correct and timed.
-- @geomean_speedup Geometric mean of the speedups of the correct problems; null if there is none.
-- @precision The precision that the user stated for the evaluation.
-- @problem_version Which version of the problems it ran, in words; null if not known.
CREATE VIEW evaluations AS
SELECT
    name,
    level,
    baseline,
    count(*) AS problems,
    count(speedup) AS correct,
    exp(avg(ln(speedup) ORDER BY problem)) AS geomean_speedup,
    i."precision",
    i.problem_version
FROM evaluation_speedups
JOIN imports AS i USING (name, level)
GROUP BY ALL;
