-- One row per sample that an imported evaluation's file holds, readable or not. Internal.
-- @name The evaluation's name.
-- @level The KernelBench level.
-- @problem The problem's number within its level.
-- @sample_id Which attempt at the problem this is.
-- @outcome As in evaluation_samples, or unreadable.
CREATE VIEW every_sample AS
SELECT i.name, i.level, s.problem, s.sample_id, s.outcome
FROM sample_history AS s
JOIN imports AS i ON i.scope = s.scope
WHERE s.removed_by IS NULL
UNION ALL
SELECT name, level, problem, sample_id, 'unreadable' FROM unreadable_samples;
