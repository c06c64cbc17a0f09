-- What can be compared? One row per sitting, imported evaluation and imported trace.
-- key: kind, source, name
-- @side What to call it in `kernelrank compare`: its name, behind a prefix if it has a namesake.
-- @results Number of results, failed ones included. An evaluation has one for each problem.
-- @newest_of The machine whose name stands for this sitting, if there is one.
-- @sittings How many sittings that machine has.
CREATE VIEW internal.comparable_sides AS
SELECT
    kind,
    CASE WHEN kind = 'host' THEN prefix ELSE 'local' END AS source,
    name,
    CASE
        WHEN count(*) OVER (PARTITION BY name) > 1 THEN prefix || '/' || name
        ELSE coalesce(min(h.label), name)
    END AS side,
    list_sort(list(DISTINCT implementation)) AS implementations,
    list_sort(list_distinct(list(DISTINCT hardware))) AS gpus,
    count(*) FILTER (WHERE kind <> 'evaluation' OR implementation = 'first') AS results,
    bool_and(coalesce(list_contains(flags, 'retired'), false)) AS retired,
    min(r.host) AS host,
    min(n.machine) AS newest_of,
    min(n.sittings) AS sittings
FROM comparable_results(true) AS r
LEFT JOIN host_labels AS h ON h.source = prefix AND h.host = name
LEFT JOIN newest_sittings AS n ON n.source = prefix AND n.sitting_id = name
GROUP BY kind, prefix, name;
