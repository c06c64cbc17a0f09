SELECT
    kind,
    prefix,
    name,
    coalesce(h.label, name) AS shown_name,
    list_sort(list(DISTINCT implementation)) AS implementations,
    list_sort(list_distinct(list(DISTINCT hardware))) AS gpus
FROM comparable_results
LEFT JOIN host_labels AS h ON h.source = prefix AND h.host = name
GROUP BY ALL
ORDER BY ALL
