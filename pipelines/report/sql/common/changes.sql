-- The changes that change_counts counts. Each kind takes its turn at the places, so that thousands
-- of new results cannot crowd out one removal. In a first ingest every result, record and file is
-- new, so those are left to the count.
WITH chosen AS (
    SELECT source, max(seen_at) AS seen_at, min(seen_at) = max(seen_at) AS is_first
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
            ORDER BY latency_ns / previous_latency_ns, stack DESC, operation, external_id, run_digest,
                ingest_id
        ) AS turn
    FROM changes
    JOIN chosen USING (source, seen_at)
    WHERE NOT (is_first AND change IN ('new_result', 'new_record', 'new_file'))
    ORDER BY turn, source, change
    LIMIT 10000
)

SELECT
    change,
    source,
    operation,
    substr(contest_of(listed.run_digest), 8, 12) AS contest,
    external_id,
    substr(run_digest, 8, 12) AS run,
    user_id::VARCHAR AS team,
    implementation,
    stack,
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
ORDER BY change NOT IN ('new_leader', 'new_record'), change = 'new_result', change, source, turn;
