-- How do two teams compare? One row per SOL kernel as defined today, card and stack on which either
-- of two user ids has a result. Outcomes are the first user's. The view teams has the ids.
-- @a_latency_ns The first user's lowest latency, in nanoseconds.
-- @b_latency_ns The second user's lowest latency, in nanoseconds.
-- @speedup b_latency_ns / a_latency_ns: above 1, the first user is faster.
-- @by_latency win, loss or tie; 'only a' or 'only b' where the other has no result.
-- @a_score The first user's score on the board or, off the board, their highest.
-- @b_score The second user's score on the board or, off the board, their highest.
-- @by_score The same outcome by score; null where a result has none.
CREATE MACRO head_to_head(user_a, user_b) AS TABLE
SELECT
    o.kernel_id,
    operation,
    o.collection,
    coalesce(a.gpu, b.gpu) AS gpu,
    card,
    stack,
    a.latency_ns AS a_latency_ns,
    b.latency_ns AS b_latency_ns,
    b.latency_ns / a.latency_ns AS speedup,
    CASE
        WHEN b.user_id IS NULL THEN 'only a'
        WHEN a.user_id IS NULL THEN 'only b'
        WHEN a.latency_ns < b.latency_ns THEN 'win'
        WHEN a.latency_ns > b.latency_ns THEN 'loss'
        ELSE 'tie'
    END AS by_latency,
    a.sol_score AS a_score,
    b.sol_score AS b_score,
    CASE
        WHEN b.user_id IS NULL THEN 'only a'
        WHEN a.user_id IS NULL THEN 'only b'
        WHEN a.sol_score > b.sol_score THEN 'win'
        WHEN a.sol_score < b.sol_score THEN 'loss'
        WHEN a.sol_score = b.sol_score THEN 'tie'
    END AS by_score,
    comparison_key
FROM (SELECT * FROM team_entries WHERE source = 'sol-execbench' AND user_id = user_a) AS a
FULL JOIN (SELECT * FROM team_entries WHERE source = 'sol-execbench' AND user_id = user_b) AS b
    USING (source, operation, workload_digest, card, stack, comparison_key)
JOIN operations AS o USING (source, operation, workload_digest)
WHERE o.is_current;
