SELECT kind, prefix, name, list_sort(list(DISTINCT implementation)) AS implementations
FROM comparable_results
GROUP BY ALL
ORDER BY ALL
