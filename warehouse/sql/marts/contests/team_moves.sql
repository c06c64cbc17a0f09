-- What should a team do next? One row per user, card and listed kernel of a SOL collection, entered or
-- not, on the current stack. A collection's score is the mean over its kernels, a missing one counting 0.
-- key: user_id, card, operation
-- @sol_score The user's score on the kernel; null without a result here.
-- @goal What the move is assumed to reach: leader, the kernel's top score; faster, 1.1 times the user's
--   speed, where that scores more; bound, which scores 1, where that speed would reach it; or baseline,
--   which scores 0.5, where nobody has a score.
-- @goal_ns The latency of the leader, the bound or the baseline.
-- @speedup An estimate of how many times as fast the user's entry must get.
-- @collection_gain What the move adds to the collection's score. Null if why_unknown is set.
CREATE VIEW internal.team_moves AS
WITH official AS (
    SELECT collection, card, max(solved_total) AS kernels
    FROM collection_boards
    JOIN stacks USING (source, card, stack)
    WHERE is_current_stack
    GROUP BY collection, card
),

kernels AS (
    SELECT
        c.source, c.collection, k.kernel_id, k.operation, k.gpu, k.card, k.stack,
        k.top_score, b.latency_ns AS leader_ns, k.baseline_ns, k.bound_ns,
        count(*) OVER (PARTITION BY c.collection, k.card) AS kernels
    FROM kernel_overview AS k
    JOIN collection_kernels AS c USING (operation, workload_digest)
    LEFT JOIN (
        SELECT operation, card, stack, user_id, arg_min(latency_ns, board_rank) AS latency_ns
        FROM boards
        GROUP BY ALL
    ) AS b ON b.operation = k.operation AND b.card = k.card AND b.stack = k.stack
        AND b.user_id = k.top_score_user_id
    WHERE k.is_current_stack
),

paired AS (
    SELECT
        k.* REPLACE (greatest(k.kernels, o.kernels) AS kernels),
        t.user_id,
        own.sol_score,
        own.user_id IS NOT NULL AS is_entered,
        own.sol_score + own.score_gain AS faster_score,
        o.collection IS NOT NULL AS has_official_board,
        u.user_id IS NOT NULL AS has_unseen_entries
    FROM kernels AS k
    JOIN teams AS t ON t.source = k.source
    LEFT JOIN team_kernels AS own
        ON own.source = k.source AND own.user_id = t.user_id
        AND own.operation = k.operation AND own.card = k.card
    LEFT JOIN official AS o ON o.collection = k.collection AND o.card = k.card
    LEFT JOIN unseen_entries AS u
        ON u.collection = k.collection AND u.card = k.card AND u.user_id = t.user_id
),

aimed AS (
    SELECT
        *,
        CASE
            WHEN top_score IS NULL THEN 'baseline'
            WHEN faster_score > top_score AND round(faster_score, 9) >= 1 THEN 'bound'
            WHEN faster_score > top_score THEN 'faster'
            ELSE 'leader'
        END AS goal,
        coalesce(greatest(top_score, faster_score), 0.5) AS goal_score,
        CASE
            -- Only its board would tell how many kernels it has, and how many of them are entered.
            WHEN NOT has_official_board AND (SELECT is_incomplete FROM board_reading)
                THEN 'the leaderboard could not be read whole, so the collection may have more kernels and entries'
            WHEN is_entered THEN CASE WHEN sol_score IS NULL THEN 'the team''s result has no score' END
            WHEN has_unseen_entries
                THEN 'the official board counts entries of this team that are not held here'
            WHEN operation IN (SELECT operation FROM unread_kernels)
                THEN 'the last ingest could not read the board'
        END AS why_unknown
    FROM paired
    WHERE kernel_id IS NOT NULL
)

SELECT
    a.source,
    a.user_id,
    a.collection,
    a.kernel_id,
    a.operation,
    a.gpu,
    a.card,
    a.stack,
    a.sol_score,
    a.goal,
    a.goal_score,
    CASE a.goal
        WHEN 'leader' THEN a.leader_ns WHEN 'bound' THEN a.bound_ns WHEN 'baseline' THEN a.baseline_ns
    END AS goal_ns,
    implied_latency(a.sol_score, a.baseline_ns, a.bound_ns)
        / nullif(implied_latency(a.goal_score, a.baseline_ns, a.bound_ns), 0) AS speedup,
    CASE WHEN a.why_unknown IS NULL THEN (a.goal_score - coalesce(a.sol_score, 0)) / a.kernels END
        AS collection_gain,
    a.why_unknown
FROM aimed AS a
WHERE a.goal_score > coalesce(a.sol_score, 0);
