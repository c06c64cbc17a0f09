SELECT
    source,
    title,
    publisher,
    url,
    regexp_matches(url, '^https?://') AS is_web,
    licence,
    starts_with(title, 'Invented sample') AS is_invented,
    coalesce(results, 0) AS results,
    coalesce(excluded, 0) AS excluded
FROM sources
LEFT JOIN (
    SELECT source, count(*) FILTER (WHERE reason IS NULL) AS results, count(reason) AS excluded
    FROM record_history
    WHERE removed_by IS NULL
    GROUP BY source
) USING (source)
ORDER BY source;
