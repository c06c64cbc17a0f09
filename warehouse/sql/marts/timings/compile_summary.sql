-- compile_speedups summed up by host and compiled mode: for each level, and for all, where collection
-- is null. unpaired counts the compiled runs that have no eager run of the same card and version.
-- key: host, mode, collection
CREATE VIEW internal.compile_summary AS
SELECT
    r.host,
    r.mode,
    o.collection,
    count(verdict) AS problems,
    count(*) FILTER (WHERE verdict = 'faster') AS faster,
    count(*) FILTER (WHERE verdict = 'slower') AS slower,
    count(*) FILTER (WHERE verdict = 'within noise') AS within_noise,
    count(*) FILTER (WHERE s.speedup < 1) AS slower_by_mean,
    exp(avg(ln(s.speedup) ORDER BY s.speedup)) AS geomean_speedup,
    count(*) - count(verdict) AS unpaired
FROM runs AS r
JOIN operations AS o USING (source, operation, workload_digest)
LEFT JOIN compile_speedups AS s ON s.compiled_digest = r.run_digest
WHERE r.source = 'kernelbench' AND starts_with(r.mode, 'torch-compile')
GROUP BY r.host, r.mode, ROLLUP (o.collection);
