-- One row per imported evaluation, baseline mode and p: KernelBench's fast_p.
-- key: name, level, baseline, p
-- @p The speedup to exceed.
-- @share fast / problems.
-- @problems Number of the level's problems that have a baseline in this mode. One without a
--   result counts as failed.
-- @fast Number of those whose first sample is correct, with a speedup over p.
CREATE VIEW fast_p AS
SELECT
    name,
    level,
    baseline,
    p,
    count(*) FILTER (WHERE speedup > p) / count(*) AS share,
    count(*) AS problems,
    count(*) FILTER (WHERE speedup > p) AS fast
FROM evaluation_speedups
CROSS JOIN (SELECT unnest([0, 0.5, 0.8, 1, 1.5, 2]::DOUBLE[]) AS p) AS thresholds
GROUP BY name, level, baseline, p;
