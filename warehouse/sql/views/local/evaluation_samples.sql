-- One row per sample of an imported KernelBench evaluation. Unreadable ones are in exclusions.
-- @name The evaluation's name.
-- @level The KernelBench level.
-- @problem The problem's number within its level.
-- @sample_id Which attempt at the problem this is, from 0. Only sample 0 is scored.
-- @outcome correct, not_timed (correct, but without a runtime), incorrect or not_compiled.
-- @latency_ms The runtime as the file gives it, in milliseconds.
CREATE VIEW evaluation_samples AS
SELECT i.name, i.level, s.* EXCLUDE (source, scope, added_by, removed_by)
FROM sample_history AS s
JOIN imports AS i ON i.scope = s.scope
WHERE s.removed_by IS NULL;
