-- One row per failure or warning of an ingest: failed fetches, drift, window overflows and losses
-- that await confirmation.
-- key: ingest_id, level, kind, scope, message
CREATE VIEW notices AS
SELECT
    i.published_at AS seen_at,
    i.source,
    n.level,
    n.kind,
    n.scope,
    CASE
        WHEN is_import(i.source) THEN n.message ELSE without_secrets(n.message, i.address)
    END AS message,
    n.ingest_id
FROM notice_log AS n
JOIN ingest_log AS i ON i.ingest_id = n.ingest_id;
