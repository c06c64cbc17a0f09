-- A team's place is as in team_places, which has the current stack only.
SELECT
    collection,
    card AS gpu,
    stack,
    user_id::VARCHAR AS team,
    username,
    official_rank,
    official_score,
    official_solved,
    mean_score,
    kernels_entered,
    kernels,
    firsts,
    top_fives,
    records,
    CASE
        WHEN count(official_rank) OVER board > 0 THEN official_rank
        ELSE rank() OVER (board ORDER BY mean_score DESC)
    END AS place,
    count(*) OVER () AS total
FROM collection_standings
WINDOW board AS (PARTITION BY collection, card, stack)
ORDER BY place, is_current_stack DESC, collection, card, stack DESC, mean_score DESC, user_id
LIMIT 50000;
