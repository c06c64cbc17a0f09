-- What an ingest saw must be held once it has ended, under its id or its alias.
INSERT INTO unaccounted
WITH named AS NOT MATERIALIZED (
    SELECT source, scope, added_by, removed_by, unnest([external_id, alias_id]) AS external_id
    FROM record_history SEMI JOIN staged_sightings USING (scope)
    WHERE 'second_hand' NOT IN flags
    UNION ALL
    SELECT source, scope, added_by, removed_by, external_id FROM rate_history
)

SELECT DISTINCT source, added_by, scope, external_id
FROM staged_sightings AS seen
ANTI JOIN named ON named.source = seen.source AND named.scope = seen.scope
    AND named.external_id = seen.external_id
    AND stands_after(seen.added_by, named.added_by, named.removed_by);
