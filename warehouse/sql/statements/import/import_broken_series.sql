-- The newest place where an import (scopes $1, files $2, host $3) meets results that it hardly
-- continues. One row per series on either side of it that the other side lacks.
WITH placed AS MATERIALIZED (
    SELECT
        h.scope, s.sitting_id, s."position", s.is_history,
        h.scope IN (SELECT unnest($1::JSON::VARCHAR[])) AS is_changed,
        last_value(CASE WHEN s.is_history THEN h.scope END IGNORE NULLS) OVER (
            ORDER BY s."position" ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS previous
    FROM sittings AS s
    JOIN held_sittings AS h USING (source, sitting_id)
    WHERE s.source = 'local' AND s.machine = $3
),

results AS MATERIALIZED (
    SELECT
        *,
        is_changed AND list_contains($2::VARCHAR[], raw_sha256) AS is_given,
        -- Any earlier sitting will do, since cards and suites may take turns.
        coalesce(min("position") FILTER (WHERE is_history) OVER series < "position", false) AS continues
    FROM (
        SELECT scope, operation, workload_digest, implementation, card, 'ns' AS unit, raw_sha256
        FROM counted_timings
        UNION ALL
        SELECT scope, operation, workload_digest, implementation, card, unit, raw_sha256 FROM held_rates
    )
    JOIN placed USING (scope)
    WINDOW series AS (PARTITION BY operation, workload_digest, implementation, card, unit)
),

sizes AS (
    SELECT scope, sitting_id, is_changed, count(*) AS series FROM results GROUP BY ALL
),

-- New results after old ones, old ones after new ones, and the end of the import.
broken AS (
    SELECT
        r.scope, r.previous, r.is_given, r.sitting_id, r."position", p.sitting_id AS previous_sitting_id,
        count(*) FILTER (WHERE continues) AS continued
    FROM results AS r
    JOIN sizes AS p ON p.scope = r.previous
    WHERE (r.is_changed OR r.is_history) AND (
        r.is_given <> p.is_changed
        OR r.is_given AND r."position" = (SELECT max("position") FROM placed WHERE is_changed)
    )
    GROUP BY ALL
    HAVING 2 * continued < least(count(*), any_value(p.series))
    ORDER BY r."position" DESC, r.is_given DESC
    LIMIT 1
),

cases AS (
    SELECT DISTINCT ON (workload_digest) workload_digest, parameters, x_name, x_value
    FROM workload_versions WHERE source = 'local'
    ORDER BY workload_digest, added_by DESC, scope
)

SELECT
    b.sitting_id, b.previous_sitting_id, r.scope = b.scope AS is_later,
    operation, implementation, card, unit, parameters, x_name, x_value
FROM broken AS b
JOIN results AS r ON r.scope IN (b.scope, b.previous)
LEFT JOIN cases USING (workload_digest)
WHERE r.scope = b.previous OR r.is_given = b.is_given
QUALIFY count(DISTINCT r.scope) OVER (PARTITION BY operation, workload_digest, implementation, card, unit) = 1
    AND NOT (is_later AND continues)
ORDER BY ALL;
