-- team_moves is teams times kernels. A move on a kernel that is not entered is the same for every
-- team, and so is held once, without a team.
SELECT
    source,
    if(sol_score IS NULL, NULL, user_id)::VARCHAR AS team,
    collection,
    operation,
    card AS gpu,
    stack,
    sol_score,
    goal,
    goal_ns,
    speedup,
    min(collection_gain) AS collection_gain,
    count(*) OVER () AS total
FROM team_moves
GROUP BY source, team, collection, operation, card, stack, sol_score, goal, goal_ns, speedup
ORDER BY team IS NOT NULL, collection_gain DESC NULLS LAST, operation, card, team::BIGINT
LIMIT 50000;
