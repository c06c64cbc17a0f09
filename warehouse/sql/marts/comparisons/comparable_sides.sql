-- What can be compared? One row per sitting and, with_imported, per evaluation and trace.
-- @results Number of results, failed ones included. An evaluation has one for each problem.
-- @newest_of The machine whose name stands for this sitting, if there is one.
-- @sittings How many sittings that machine has.
CREATE MACRO internal.comparable_sides(with_imported) AS TABLE
SELECT
    kind,
    prefix,
    name,
    coalesce(min(h.label), name) AS shown_name,
    list_sort(list(DISTINCT implementation)) AS implementations,
    list_sort(list_distinct(list(DISTINCT hardware))) AS gpus,
    count(*) FILTER (WHERE kind <> 'evaluation' OR implementation = 'first') AS results,
    bool_and(is_retired IS TRUE) AS retired,
    min(r.host) AS host,
    min(n.machine) AS newest_of,
    min(n.sittings) AS sittings
FROM (
    -- Not comparable_results, which takes twice as long.
    SELECT 'host' AS kind, source AS prefix, sitting_id AS name, host, is_retired,
        side_implementation AS implementation, side_hardware AS hardware
    FROM host_results
    UNION ALL BY NAME
    FROM query(CASE WHEN with_imported THEN 'FROM imported_results' ELSE 'SELECT NULL AS kind LIMIT 0' END)
) AS r
LEFT JOIN host_labels AS h ON h.source = prefix AND h.host = name
LEFT JOIN newest_sittings AS n ON n.source = prefix AND n.sitting_id = name
GROUP BY kind, prefix, name;
