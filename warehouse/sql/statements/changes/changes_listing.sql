-- The newest changes of each kind and source. Records that changed hands come before first records.
WITH chosen AS (
    SELECT *, count(*) OVER (PARTITION BY change, source) AS of_its_kind
    FROM changes_since($since)
    WHERE $team::BIGINT IS NULL OR (source = $source AND $team IN (user_id, previous_user_id))
)

SELECT * EXCLUDE (turn)
FROM (
    SELECT *, row_number() OVER (
        PARTITION BY change, source
        ORDER BY seen_at DESC, previous_user_id IS NULL, operation, stack DESC, latency_ns,
            external_id
    ) AS turn
    FROM chosen
)
WHERE turn <= coalesce($limit::BIGINT, turn)
ORDER BY source DESC, change, turn;
