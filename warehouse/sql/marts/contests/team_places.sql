-- Where does a team stand, and how far ahead is the next? One row per SOL collection, card and user
-- on the current stack.
-- key: collection, card, user_id
-- @place The rank on the collection's official board; null if not on it. Where there is no official
--   board, the rank by mean_score in collection_standings.
-- @is_official Whether the place and the score are NVIDIA's.
-- @entrants Number of teams with a place.
-- @score The mean score over the collection, a missing kernel counting 0.
-- @next_user_id The nearest team with a better place.
-- @next_team Its newest name.
-- @gap_to_next How much higher its score is.
-- @chaser The newest name of the nearest team with a worse place.
-- @lead_over_chaser How much lower its score is.
-- @kernels Number of kernels in the collection.
-- @kernels_entered Number of those for which the user has a result.
-- @firsts Number of kernels whose official board, by score, the user leads.
-- @records Number of kernels whose latency record the user holds.
CREATE VIEW internal.team_places AS
WITH boarded AS (
    SELECT *, count(official_rank) OVER (PARTITION BY collection, card, stack) > 0 AS has_board
    FROM collection_standings
    WHERE is_current_stack
),

placed AS MATERIALIZED (
    SELECT
        *,
        coalesce(official_score, mean_score) AS score,
        CASE
            WHEN has_board THEN official_rank
            ELSE rank() OVER (PARTITION BY collection, card, stack ORDER BY mean_score DESC)
        END AS place
    FROM boarded
),

steps AS (
    SELECT
        collection,
        card,
        place,
        sum(count(*)) OVER (PARTITION BY collection, card)::BIGINT AS entrants,
        lag(min(user_id)) OVER in_order AS next_user_id,
        lag(arg_min(username, user_id)) OVER in_order AS next_team,
        lag(max(score)) OVER in_order AS next_score,
        lead(arg_min(username, user_id)) OVER in_order AS chaser,
        lead(max(score)) OVER in_order AS chaser_score
    FROM placed
    WHERE place IS NOT NULL
    GROUP BY collection, card, place
    WINDOW in_order AS (PARTITION BY collection, card ORDER BY place)
)

SELECT
    'sol-execbench' AS source,
    user_id,
    username,
    collection,
    gpu,
    card,
    stack,
    place,
    official_rank IS NOT NULL AS is_official,
    entrants,
    score,
    next_user_id,
    next_team,
    round(next_score - score, 9) AS gap_to_next,
    chaser,
    round(score - chaser_score, 9) AS lead_over_chaser,
    kernels,
    kernels_entered,
    firsts,
    records
FROM placed
LEFT JOIN steps USING (collection, card, place);
