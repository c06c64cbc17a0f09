-- A manifest dates from the first ingest that gave it, and has the metadata that it was given last.
CREATE TEMP TABLE titled AS
SELECT
    digest,
    added_by,
    arg_max(metadata, arrival) AS newest,
    lag(newest) OVER (PARTITION BY digest ORDER BY added_by) AS former
FROM (
    SELECT digest, metadata, added_by, rowid AS arrival FROM staged_titles
    UNION ALL
    SELECT digest, metadata, added_by, -1 FROM manifest_store SEMI JOIN staged_titles USING (digest)
)
GROUP BY digest, added_by;

INSERT INTO retitle_log SELECT added_by, digest, former FROM titled WHERE newest <> former;

UPDATE manifest_store AS held SET metadata = newest, added_by = earliest
FROM (
    SELECT digest, arg_max(newest, added_by) AS newest, min(added_by) AS earliest
    FROM titled GROUP BY digest
) AS titled
WHERE held.digest = titled.digest AND (metadata <> newest OR added_by <> earliest);

DROP TABLE titled;
