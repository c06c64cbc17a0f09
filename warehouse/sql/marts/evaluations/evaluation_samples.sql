-- One row per readable sample of an imported evaluation. The others are in exclusions.
-- key: name, level, problem, sample_id
-- @sample_id Which attempt at the problem this is, as the file numbers it.
-- @outcome correct, not_timed (correct, but without a runtime), incorrect or not_compiled.
-- @latency_ms The runtime as the file gives it, in milliseconds.
-- @precision The precision that the user stated for the evaluation.
-- @operation The problem that was evaluated; null unless the problems' version is known.
-- @problem_sha256 The hash of that problem's file, as in operations.raw_sha256. Two results timed
--   the same problem when it is equal.
-- @is_excessive Whether KernelBench marked it with excessive_speedup.
-- @is_first Whether it has the level's lowest sample_id, usually 0, unreadable samples
--   included. fast_p scores these samples.
CREATE VIEW evaluation_samples AS
WITH spread AS (SELECT *, 1.96 * std_ns / sqrt(samples) AS half_width FROM held_samples)

SELECT
    i.name,
    i.level,
    s.* EXCLUDE (source, scope, added_by, removed_by, half_width, is_excessive),
    CASE WHEN s.half_width IS NOT NULL THEN
        greatest(round(s.latency_ns - s.half_width)::BIGINT, coalesce(s.min_ns, 0))
    END AS ci95_low_ns,
    round(s.latency_ns + s.half_width)::BIGINT AS ci95_high_ns,
    i."precision",
    e.operation,
    e.problem_sha256,
    s.sample_id = least(min(s.sample_id) OVER (PARTITION BY i.name, i.level), u.lowest_id) AS is_first,
    s.is_excessive
FROM spread AS s
JOIN imports AS i ON i.scope = s.scope
LEFT JOIN (
    SELECT name, level, min(sample_id) AS lowest_id FROM unreadable_samples GROUP BY name, level
) AS u ON u.name = i.name AND u.level = i.level
LEFT JOIN held_problems AS e ON e.scope = s.scope AND e.problem = s.problem;
