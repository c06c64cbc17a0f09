-- A team's kernels that have no estimate, and whether the moves without a team hold for its others.
SELECT
    user_id::VARCHAR AS team,
    collection,
    card AS gpu,
    why_unknown,
    kernels,
    has_openings,
    count(*) OVER () AS total
FROM (
    SELECT
        user_id, collection, card, why_unknown, count(*) AS kernels,
        bool_or(why_unknown IS NULL AND bool_or(sol_score IS NULL))
            OVER (PARTITION BY user_id, collection, card) AS has_openings
    FROM team_moves
    GROUP BY user_id, collection, card, why_unknown
)
WHERE why_unknown IS NOT NULL
ORDER BY has_openings, user_id, collection, card, why_unknown
LIMIT 50000;
