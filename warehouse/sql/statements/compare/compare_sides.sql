SELECT
    kind,
    prefix,
    name,
    coalesce(h.label, name) AS shown_name,
    list_sort(list(DISTINCT implementation)) AS implementations,
    list_sort(list_distinct(list(DISTINCT hardware))) AS gpus,
    n.machine AS newest_of
FROM (
    -- Not comparable_results, which takes twice as long.
    SELECT 'host' AS kind, source AS prefix, sitting_id AS name,
        side_implementation AS implementation, side_hardware AS hardware
    FROM host_results
    UNION ALL BY NAME
    FROM query(if($with_imported, 'FROM imported_results', 'SELECT NULL AS kind LIMIT 0'))
)
LEFT JOIN host_labels AS h ON h.source = prefix AND h.host = name
LEFT JOIN newest_sittings AS n ON n.source = prefix AND n.sitting_id = name
GROUP BY ALL
UNION ALL
SELECT 'table', source, name, name, implementations, gpus, NULL FROM table_sides
ORDER BY ALL
