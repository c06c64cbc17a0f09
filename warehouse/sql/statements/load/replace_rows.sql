-- A held row goes when its scope is first replaced, unless it is given again. It then lasts as long
-- as that row would.
CREATE TEMP TABLE fresh AS FROM {incoming};

CREATE TEMP TABLE fates AS
SELECT
    held.rowid AS held_row,
    fresh.rowid AS fresh_row,
    if(fresh.rowid IS NULL, held.since, fresh.removed_by) AS removed_by
FROM (
    SELECT held.rowid, held.*, given.value::INT AS since
    FROM {table} AS held JOIN {given} AS given ON scope = given.key
    WHERE removed_by IS NULL AND source = $source
) AS held
LEFT JOIN fresh ON fresh.added_by = held.since AND {same};

UPDATE {table} AS held SET removed_by = fates.removed_by FROM fates
WHERE held.rowid = held_row AND fates.removed_by IS NOT NULL;

INSERT INTO {table} BY NAME
SELECT $source AS source, COLUMNS(lambda name: name <> 'source')
FROM (FROM fresh WHERE rowid NOT IN (SELECT fresh_row FROM fates WHERE fresh_row IS NOT NULL));

DROP TABLE fresh;
DROP TABLE fates;
