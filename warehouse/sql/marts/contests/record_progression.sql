-- How did the record fall, and who held it? One row per entry that lowered the latency
-- record of its comparison key and operation, in order of observed_at. It covers the results that
-- count now: a disqualified one drops out, and one that no ingest saw is missing.
-- key: source, comparison_key, operation, step
-- @observed_at When the evaluation finished. For an entry flagged future_dated, when it was fetched.
-- @step 1 for the first result known, then 2 and so on.
-- @holder The newest name of who set the record.
-- @previous_user_id Who held the record before.
-- @previous_holder The newest name of who held the record before.
-- @previous_latency_ns The record before, in nanoseconds.
-- @improvement The share of the previous record that was cut: 0.05 is 5% less time.
-- @stood_until When the next record was set; null while this one stands.
CREATE VIEW record_progression AS
WITH results AS NOT MATERIALIZED (
    SELECT *, epoch_ms(observed_at) // 86400000 AS day_number FROM dated_entries
),

-- Finding the days on which the record fell first keeps most results out of the sort.
record_days AS (
    SELECT
        source,
        comparison_key,
        operation,
        day_number,
        min(min(exact_ns)) OVER (
            PARTITION BY source, comparison_key, operation ORDER BY day_number
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS to_beat_ns
    FROM results
    GROUP BY source, comparison_key, operation, day_number
    QUALIFY to_beat_ns IS NULL OR min(exact_ns) < to_beat_ns
),

records AS (
    SELECT results.*
    FROM results
    JOIN record_days USING (source, comparison_key, operation, day_number)
    WHERE to_beat_ns IS NULL OR exact_ns < to_beat_ns
    QUALIFY coalesce(exact_ns < min(exact_ns) OVER (
        PARTITION BY source, comparison_key, operation ORDER BY observed_at, exact_ns, external_id
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ), true)
)

SELECT
    coalesce(records.kernel_id, o.kernel_id) AS kernel_id,
    operation,
    gpu,
    card,
    stack,
    row_number() OVER in_order AS step,
    observed_at,
    user_id,
    coalesce(username, implementation) AS holder,
    latency_ns,
    sol_score,
    lag(user_id) OVER in_order AS previous_user_id,
    lag(coalesce(username, implementation)) OVER in_order AS previous_holder,
    lag(latency_ns) OVER in_order AS previous_latency_ns,
    1 - latency_ns / lag(latency_ns) OVER in_order AS improvement,
    lead(observed_at) OVER in_order AS stood_until,
    external_id,
    run_digest,
    comparison_key,
    workload_digest,
    source
FROM records
LEFT JOIN teams USING (source, user_id)
LEFT JOIN operations AS o USING (source, operation, workload_digest)
WINDOW in_order AS (PARTITION BY source, comparison_key, operation ORDER BY observed_at);
