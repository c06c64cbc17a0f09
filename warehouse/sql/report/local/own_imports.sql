-- Without the files' paths, since the page may be passed on.
SELECT kind, name, level, host, records, excluded, imported_at, count(*) OVER () AS total
FROM imports
ORDER BY imported_at DESC, kind, name, level
LIMIT 5000;
