-- Which timings can be compared? One row per source, host and implementation, imports included.
-- @side What to call it in `kernelrank compare`.
-- @gpus The GPUs of its results, sorted.
-- @results Number of results that count.
-- @operations Number of operations among them.
-- @retired Whether upstream has deleted all of them.
-- @measured_at When the newest was made.
CREATE VIEW host_implementations AS
SELECT
    source,
    host,
    implementation,
    mode,
    host || ':' || coalesce(mode, implementation) AS side,
    list_sort(list(DISTINCT gpu)) AS gpus,
    count(*) AS results,
    count(DISTINCT operation) AS operations,
    bool_and(list_contains(flags, 'retired')) AS retired,
    max(measured_at) AS measured_at
FROM runs
WHERE host IS NOT NULL
GROUP BY source, host, implementation, mode;
