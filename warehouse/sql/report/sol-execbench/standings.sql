-- A team's place follows the official board, and below it the score from the results held.
SELECT
    collection,
    gpu,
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
    rank() OVER (
        PARTITION BY collection, gpu, stack
        ORDER BY official_rank NULLS LAST, if(official_rank IS NULL, mean_score, 0) DESC
    ) AS place,
    count(*) OVER () AS total
FROM collection_standings
ORDER BY place, is_current_stack DESC, collection, gpu, stack DESC, user_id
LIMIT 50000;
