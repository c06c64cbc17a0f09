-- A result that is no longer passed on was withdrawn.
INSERT INTO offered BY NAME
SELECT * EXCLUDE (source, added_by, removed_by, version)
    REPLACE (
        coalesce(reason, 'withdrawn') AS reason,
        if(reason IS NULL, 'it is no longer passed on', detail) AS detail,
        NULL AS user_id,
        list_filter(flags, lambda flag: flag <> 'shared_name') AS flags
    )
FROM record_history ANTI JOIN offered USING (record_key)
WHERE source = $source AND removed_by IS NULL AND 'second_hand' IN flags
    AND run_digest IS NOT NULL;

-- Past versions too, since a source may have renamed the operation since.
CREATE OR REPLACE TEMP TABLE seen_first_hand AS
WITH own AS (
    SELECT
        record_key, version, operation, hardware, stack, user_id,
        unnest([external_id, alias_id]) AS id
    FROM record_history
    WHERE source = $source AND 'second_hand' NOT IN flags
)

SELECT
    offered.record_key,
    arg_max(own.record_key, own.version) AS own_key,
    arg_max(own.user_id, own.version) AS user_id
FROM offered
JOIN own ON own.operation = offered.operation AND own.id = offered.external_id
WHERE coalesce(own.hardware = offered.hardware, true) AND coalesce(own.stack = offered.stack, true)
GROUP BY offered.record_key;

-- A result that both have shown tells what its owner was called before the first ingest.
CREATE OR REPLACE TEMP TABLE names_had AS
FROM (
    SELECT user_id, username FROM user_history WHERE source = $source
    UNION
    SELECT user_id, implementation FROM record_history
    WHERE source = $source AND 'second_hand' NOT IN flags
    UNION
    SELECT seen.user_id, implementation FROM seen_first_hand AS seen JOIN offered USING (record_key)
)
WHERE user_id IS NOT NULL;

-- The row that gives way takes its successor's key, so the change log sees one result, not two.
UPDATE record_history AS held SET removed_by = $ingest, record_key = seen.own_key
FROM seen_first_hand AS seen
WHERE held.source = $source AND held.removed_by IS NULL AND held.record_key = seen.record_key;

DELETE FROM offered WHERE record_key IN (SELECT record_key FROM seen_first_hand);

UPDATE offered SET flags = list_append(flags, 'second_hand'), was_on_board = false
WHERE 'second_hand' NOT IN flags;

-- A record finds its baseline and bound through its scope.
UPDATE offered SET scope = own.scope
FROM own_operations AS own
WHERE own.operation = offered.operation AND own.workload_digest = offered.workload_digest;
