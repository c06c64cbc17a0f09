SELECT source, title, publisher, url, licence, starts_with(title, 'Invented sample') AS is_invented
FROM sources
WHERE source <> 'local'
ORDER BY source;
