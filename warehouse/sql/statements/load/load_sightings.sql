INSERT INTO unaccounted
SELECT $source, $ingest, * FROM (
    SELECT scope, external_id FROM incoming
    EXCEPT
    SELECT scope, external_id FROM record_history SEMI JOIN incoming USING (scope, external_id)
    WHERE removed_by IS NULL AND source = $source AND 'second_hand' NOT IN flags
    EXCEPT
    SELECT scope, external_id FROM rate_history SEMI JOIN incoming USING (scope, external_id)
    WHERE removed_by IS NULL AND source = $source
    EXCEPT
    SELECT scope, alias_id FROM record_history
    WHERE removed_by IS NULL AND source = $source AND alias_id IS NOT NULL
);
