-- A manifest is stored once, so an import may have been first to bring one that others need.
CREATE TABLE hidden_manifests AS
WITH imported AS (SELECT ingest_id FROM stored.ingest_log WHERE source = 'local'),

roots AS MATERIALIZED (
    SELECT run_digest AS digest FROM record_history
    WHERE added_by >= (SELECT min(ingest_id) FROM imported)
    UNION
    SELECT unnest([workload_digest, operation_digest]) FROM operation_history
    WHERE added_by >= (SELECT min(ingest_id) FROM imported)
)

SELECT digest FROM stored.manifest_store WHERE added_by IN (FROM imported)
EXCEPT
(
    FROM roots
    UNION
    SELECT unnest(regexp_extract_all(body, 'sha256:[0-9a-f]{64}'))
    FROM stored.manifest_store
    SEMI JOIN roots USING (digest)
);

-- Metadata is overwritten in place, so the first hidden change after the last shown one tells it.
CREATE TABLE former_titles AS
SELECT digest, arg_min(metadata, ingest_id) AS metadata
FROM (
    SELECT
        r.*,
        m.added_by,
        max(r.ingest_id) FILTER (WHERE r.ingest_id IN (FROM shown_ingests))
            OVER (PARTITION BY digest) AS last_shown
    FROM stored.retitle_log AS r
    JOIN stored.manifest_store AS m USING (digest)
)
WHERE ingest_id > coalesce(last_shown, CASE WHEN added_by IN (FROM shown_ingests) THEN 0 END)
GROUP BY digest;

CREATE VIEW manifest_store AS
SELECT m.* REPLACE (coalesce(former.metadata, m.metadata) AS metadata)
FROM stored.manifest_store AS m
ANTI JOIN hidden_manifests USING (digest)
LEFT JOIN former_titles AS former USING (digest);
