-- One row per card that SOL-ExecBench's baselines, bounds and boards are for. Internal.
CREATE VIEW board_gpus AS
-- Until somebody has entered, no board's row names a GPU.
SELECT unnest(coalesce(list(DISTINCT gpu), ['NVIDIA B200'])) AS gpu
FROM record_history
WHERE source = 'sol-execbench' AND reason IS NULL AND removed_by IS NULL;
