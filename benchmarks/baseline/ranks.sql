-- Every result that counts, from either feed, ranked by latency within its kernel, GPU and stack.
CREATE OR REPLACE TABLE sol.ranks AS
WITH results AS (
    SELECT id, kernel_id, gpu_type, evaluation_stack_version, user_id, latency_ms, sol_score
    FROM sol.submissions
    WHERE status = 'COMPLETED' AND is_correct AND NOT is_disqualified
    UNION ALL
    SELECT submission_id, kernel_id, gpu_type, evaluation_stack_version, user_id, latency_ms, sol_score
    FROM sol.boards AS b
    ANTI JOIN sol.submissions AS s ON s.id = b.submission_id
)
SELECT
    *,
    dense_rank() OVER (
        PARTITION BY kernel_id, gpu_type, evaluation_stack_version ORDER BY latency_ms
    ) AS rank
FROM results;
