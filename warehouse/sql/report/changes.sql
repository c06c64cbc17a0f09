-- The changes that change_counts counts. Each kind takes its turn at the 200 places, so that
-- thousands of new results cannot crowd out one disqualification. In a first ingest every result is
-- new, so those are left to the count.
WITH chosen AS (
    SELECT max(ingest_id) AS ingest_id, min(ingest_id) = max(ingest_id) AS is_first
    FROM changes
    WHERE source <> 'local'
    GROUP BY source
),

listed AS (
    SELECT
        *,
        count(*) OVER () AS total,
        row_number() OVER (
            PARTITION BY source, change
            ORDER BY latency_ns / previous_latency_ns, stack DESC, operation, external_id
        ) AS turn
    FROM changes
    JOIN chosen USING (ingest_id)
    WHERE NOT (is_first AND change = 'new_result')
    ORDER BY turn, source, change
    LIMIT 200
)

SELECT
    change,
    operation,
    external_id,
    implementation,
    coalesce(stack, host) AS setting,
    latency_ns,
    sol_score,
    previous_implementation,
    previous_latency_ns,
    previous_sol_score,
    reason,
    detail,
    total
FROM listed
ORDER BY change <> 'new_record', change = 'new_result', change, source, turn;
