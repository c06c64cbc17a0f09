-- Make the held losses as if this ingest had, so that the connector finds what it left.
INSERT INTO record_history BY NAME
SELECT r.* REPLACE (
    $ingest AS added_by,
    $first - 1 + row_number() OVER (ORDER BY version) AS version,
    held.reason AS reason,
    held.detail AS detail,
    held.raw_sha256 AS raw_sha256
)
FROM record_history AS r
JOIN held_losses AS held USING (version)
WHERE held.connector = $connector AND held.reason IS NOT NULL;

UPDATE record_history SET removed_by = $ingest
WHERE version IN (SELECT version FROM held_losses WHERE connector = $connector);

CREATE OR REPLACE TEMP TABLE relayed_before AS FROM relayed_rows WHERE connector = $connector;

DELETE FROM relayed_rows WHERE connector = $connector AND lost_since IS NOT NULL;
