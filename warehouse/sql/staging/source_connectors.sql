-- One row per source, with the connectors whose ingests gave its rows.
-- key: source
CREATE VIEW internal.source_connectors AS
SELECT given.source, list(DISTINCT i.source ORDER BY i.source) AS connectors
FROM (
    SELECT source, added_by FROM record_history
    UNION SELECT source, added_by FROM source_history
    UNION SELECT source, added_by FROM import_history
) AS given
JOIN ingest_log AS i ON i.ingest_id = given.added_by
GROUP BY given.source
ORDER BY given.source;
