-- The same drift in every kernel is one notice.
INSERT INTO notice_log
SELECT $ingest, level, kind, min(scope), message
FROM incoming
WHERE message NOT IN (SELECT message FROM notice_log WHERE ingest_id = $ingest)
GROUP BY level, kind, message;
