-- For each chosen problem of each evaluation's level: how many samples it has, how many of those
-- are correct or unreadable, and how many it should have, which is as many as the chosen problems of
-- its level number between them.
CREATE MACRO internal.problem_samples(chosen) AS TABLE
WITH held AS (
    SELECT l.*, s.outcome, count(DISTINCT s.sample_id) OVER (PARTITION BY l.name, l.level) AS ids
    FROM level_problems AS l
    LEFT JOIN every_sample AS s ON s.name = l.name AND s.level = l.level AND s.problem = l.problem
    WHERE is_chosen(chosen, l.level, l.problem)
)

SELECT
    name,
    level,
    problem,
    known_from,
    count(outcome) AS samples,
    count(*) FILTER (WHERE outcome IN ('correct', 'not_timed')) AS correct,
    count(*) FILTER (WHERE outcome = 'unreadable') AS unreadable,
    greatest(1, ids, max(count(outcome)) OVER (PARTITION BY name, level)) AS due
FROM held
GROUP BY name, level, problem, known_from, ids;
