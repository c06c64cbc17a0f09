-- One row per imported evaluation and problem of its level, whether or not it has a result.
-- key: name, level, problem
-- @known_from What lists the level's problems, the first of: the evaluated version, upstream's
--   timing files, the sizes that KernelBench's four levels have always had, and the file itself.
CREATE VIEW internal.level_problems AS
WITH listed AS (
    SELECT scope, NULL::INTEGER AS level, problem, 1 AS turn
    FROM held_problems
    UNION
    SELECT
        NULL,
        TRY_CAST(regexp_extract(operation, '^level(\d+)/', 1) AS INTEGER),
        TRY_CAST(regexp_extract(operation, '/(\d+)', 1) AS BIGINT),
        2
    FROM held_records
    WHERE source = 'kernelbench'
    UNION
    SELECT NULL, level, unnest(range(1, size + 1)), 3
    FROM (VALUES (1, 100), (2, 100), (3, 50), (4, 20)) AS sizes (level, size)
    UNION
    SELECT scope, NULL, problem, 4 FROM held_samples
)

SELECT
    i.name,
    i.level,
    i.scope,
    l.problem,
    ['version', 'upstream', 'sizes', 'file'][l.turn] AS known_from
FROM imports AS i
JOIN listed AS l ON l.scope = i.scope OR l.level = i.level
WHERE l.problem IS NOT NULL
QUALIFY l.turn = min(l.turn) OVER (PARTITION BY i.scope);
