-- One row per card that SOL-ExecBench's baselines, bounds and boards are for.
CREATE VIEW internal.board_gpus AS
-- Until somebody has entered, no board's row names a GPU.
SELECT unnest(coalesce(list(DISTINCT card), ['NVIDIA B200'])) AS gpu
FROM counted_entries
WHERE source = 'sol-execbench';
