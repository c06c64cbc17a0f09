-- One row per file of a current sitting in which the reader no longer finds the sitting's rows.
-- key: source, message
CREATE VIEW internal.unread_results AS
SELECT n.source, n.message
FROM notices AS n
JOIN held_sittings AS s ON s.scope = n.scope AND s.added_by = n.ingest_id
WHERE n.kind = 'unread';
