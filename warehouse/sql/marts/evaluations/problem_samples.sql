-- For each chosen problem of each evaluation's level: how many samples it has, how many of those
-- are correct or unreadable, and how many it should have, which is as many as the chosen problems of
-- its level number between them.
CREATE MACRO internal.problem_samples(chosen) AS TABLE
WITH held AS MATERIALIZED (
    SELECT l.name, l.level, l.problem, l.known_from, s.sample_id, s.outcome
    FROM level_problems AS l
    LEFT JOIN every_sample AS s ON s.name = l.name AND s.level = l.level AND s.problem = l.problem
    WHERE is_chosen(chosen, l.level, l.problem)
),

tallied AS (
    SELECT
        name,
        level,
        problem,
        known_from,
        count(outcome) AS samples,
        count(*) FILTER (WHERE outcome IN ('correct', 'not_timed')) AS correct,
        count(*) FILTER (WHERE outcome = 'unreadable') AS unreadable
    FROM held
    GROUP BY name, level, problem, known_from
)

SELECT t.*, greatest(1, n.ids, max(t.samples) OVER (PARTITION BY t.name, t.level)) AS due
FROM tallied AS t
JOIN (
    SELECT name, level, count(DISTINCT sample_id) AS ids FROM held GROUP BY name, level
) AS n ON n.name = t.name AND n.level = t.level;
