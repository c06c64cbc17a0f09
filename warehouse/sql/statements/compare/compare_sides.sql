SELECT kind, prefix, name, shown_name, implementations, gpus, newest_of
FROM comparable_sides($with_imported)
UNION ALL
SELECT 'table', source, name, name, implementations, gpus, NULL FROM table_sides
ORDER BY ALL
