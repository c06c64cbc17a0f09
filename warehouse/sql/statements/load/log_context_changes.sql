INSERT INTO change_log BY NAME
SELECT
    new.added_by AS ingest_id,
    $source AS source,
    'revised_bounds' AS change,
    new.scope AS external_id,
    new.operation,
    format(
        '{} bounds and {} baselines changed',
        count(DISTINCT new."position") FILTER (WHERE new.bound_ms IS DISTINCT FROM old.bound_ms),
        count(DISTINCT new."position")
            FILTER (WHERE new.baseline_ms IS DISTINCT FROM old.baseline_ms)
    ) AS detail
FROM workload_history AS new
JOIN workload_history AS old USING (source, scope, "position", case_id)
WHERE source = $source AND new.added_by BETWEEN $first AND $ingest
    AND old.removed_by = new.added_by
    AND (new.bound_ms IS DISTINCT FROM old.bound_ms
        OR new.baseline_ms IS DISTINCT FROM old.baseline_ms)
GROUP BY new.added_by, new.scope, new.operation;

INSERT INTO change_log BY NAME
SELECT
    new.added_by AS ingest_id,
    $source AS source,
    'renamed' AS change,
    new.scope AS external_id,
    new.user_id,
    old.username || ' is now ' || new.username AS detail
FROM user_history AS new
JOIN user_history AS old USING (source, user_id)
WHERE source = $source AND new.added_by BETWEEN $first AND $ingest
    AND old.removed_by = new.added_by;
