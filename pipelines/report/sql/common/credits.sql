-- The short title leaves out a closing bracket of attribution, which credits and citations keep.
SELECT
    source,
    title,
    regexp_replace(title, ' \([^()]*https?://[^()]*\)$', '') AS short_title,
    publisher,
    url,
    regexp_matches(url, '^https?://') AS is_web,
    licence
FROM sources
ORDER BY source;
