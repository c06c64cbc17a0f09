SELECT
    collection,
    gpu,
    stack,
    username,
    official_rank,
    official_score,
    official_solved,
    mean_score,
    kernels_entered,
    kernels,
    coverage,
    firsts,
    top_fives,
    records,
    count(*) OVER board AS total,
    row_number() OVER (board ORDER BY official_rank NULLS LAST, mean_score DESC, user_id) AS place
FROM collection_standings
WINDOW board AS (PARTITION BY collection, gpu, stack)
QUALIFY place <= 100
ORDER BY collection, gpu, stack, place;
