-- One row per imported evaluation and baseline mode.
-- @name The evaluation's name.
-- @level The KernelBench level.
-- @baseline The baseline's mode, such as torch.
-- @problems Number of the level's problems that have a baseline in this mode.
-- @correct Number of those whose sample 0 is correct and timed.
-- @geomean_speedup Geometric mean of the speedups of the correct problems; null if there is none.
CREATE VIEW evaluations AS
SELECT
    name,
    level,
    baseline,
    count(*) AS problems,
    count(speedup) AS correct,
    exp(avg(ln(speedup) ORDER BY problem)) AS geomean_speedup
FROM evaluation_speedups
GROUP BY name, level, baseline;
