-- Which kernel should I try next? One row per SOL kernel as it is defined today, card and stack,
-- with or without entrants. The top score and the record can belong to different users.
-- key: operation, workload_digest, card, stack
-- @comparison_key The key that the results share; null without a result.
-- @entrants Number of users with a result that counts.
-- @results Number of results that count.
-- @top_score The score that leads NVIDIA's board or, without a board, the highest.
-- @top_score_user_id Who holds the top score.
-- @top_score_holder The newest name of who holds the top score.
-- @record_ns The record: the lowest latency, in nanoseconds.
-- @record_user_id Who holds the record. Of equal latencies, the earlier holds it.
-- @record_holder The newest name of who holds the record.
-- @headroom record_ns / bound_ns: 2 means that a kernel at the bound would be twice as fast as the
--   record. Below 1, the record beats the bound.
-- @record_at When the record's evaluation finished or, if flagged future_dated, was fetched.
-- @record_age_days Whole days from record_at to the newest ingest of SOL-ExecBench.
CREATE VIEW kernel_overview AS
WITH contests AS (
    SELECT
        operation,
        workload_digest,
        card,
        stack,
        comparison_key,
        count(*) AS entrants,
        first(
            {'user_id': user_id, 'score': sol_score}
            ORDER BY board_rank NULLS LAST, sol_score DESC NULLS LAST, latency_ns, user_id
        ) AS leader
    FROM team_entries
    WHERE source = 'sol-execbench'
    GROUP BY operation, workload_digest, card, stack, comparison_key
),

newest AS (
    SELECT max(started_at) AS started_at FROM logged_ingests WHERE source = 'sol-execbench'
)

SELECT
    o.kernel_id,
    o.operation,
    o.collection,
    o.family,
    s.gpu,
    s.card,
    s.stack,
    coalesce(s.is_current_stack, true) AS is_current_stack,
    coalesce(c.entrants, 0) AS entrants,
    coalesce(r.group_size, 0)::BIGINT AS results,
    struct_extract(c.leader, 'score') AS top_score,
    struct_extract(c.leader, 'user_id') AS top_score_user_id,
    u.username AS top_score_holder,
    r.latency_ns AS record_ns,
    r.user_id AS record_user_id,
    r.holder AS record_holder,
    o.baseline_ns,
    o.bound_ns,
    r.latency_ns / nullif(o.bound_ns, 0) AS headroom,
    r.observed_at AS record_at,
    (epoch_ms(newest.started_at) - epoch_ms(r.observed_at)) // 86400000 AS record_age_days,
    r.comparison_key,
    o.workload_digest
FROM operations AS o
CROSS JOIN newest
LEFT JOIN stacks AS s ON true
LEFT JOIN contests AS c
    ON c.operation = o.operation AND c.workload_digest = o.workload_digest
    AND c.card = s.card AND c.stack = s.stack
LEFT JOIN standing_records AS r
    ON r.source = o.source AND r.operation = o.operation AND r.workload_digest = o.workload_digest
    AND r.card = s.card AND r.stack = s.stack
LEFT JOIN teams AS u ON u.source = o.source AND u.user_id = struct_extract(c.leader, 'user_id')
WHERE o.source = 'sol-execbench' AND o.is_current;
