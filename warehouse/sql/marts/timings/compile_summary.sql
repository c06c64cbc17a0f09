-- compile_speedups by host and compiled mode: in all, by level, by family and by both. Choose one
-- grain before adding rows up.
-- key: host, mode, grain, collection, family
-- @grain What the row sums up: host, level, family, or level and family.
-- @collection KernelBench's level, such as level1; null in a row over all levels.
-- @family The kind of operation; null in a row over all families.
-- @problems Number of problems with an eager and a compiled run to compare.
-- @faster Number of those where compiled is faster by more than noise.
-- @slower Number of those where compiled is slower by more than noise.
-- @within_noise Number of those where the difference is within noise.
-- @slower_by_mean Number of those where compiled has the higher mean, by however little.
-- @geomean_speedup The geometric mean of their speedups.
-- @unpaired Number of further compiled runs, left out for want of an eager run on the same card
--   and version of the problem.
CREATE VIEW internal.compile_summary AS
WITH compiled AS (
    SELECT
        r.host,
        r.mode,
        o.collection,
        o.family,
        s.speedup,
        s.verdict
    FROM runs AS r
    JOIN operations AS o USING (source, operation, workload_digest)
    LEFT JOIN compile_speedups AS s ON s.compiled_digest = r.run_digest
    WHERE r.source = 'kernelbench' AND starts_with(r.mode, 'torch-compile')
)

SELECT
    host,
    mode,
    ['level and family', 'level', 'family', 'host'][1 + grouping(collection, family)] AS grain,
    collection,
    family,
    count(verdict) AS problems,
    count(*) FILTER (WHERE verdict = 'faster') AS faster,
    count(*) FILTER (WHERE verdict = 'slower') AS slower,
    count(*) FILTER (WHERE verdict = 'within noise') AS within_noise,
    count(*) FILTER (WHERE speedup < 1) AS slower_by_mean,
    exp(avg(ln(speedup) ORDER BY speedup)) AS geomean_speedup,
    count(*) - count(verdict) AS unpaired
FROM compiled
GROUP BY host, mode, CUBE (collection, family);
