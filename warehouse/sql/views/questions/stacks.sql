-- One row per GPU and evaluation stack on which SOL-ExecBench has a result.
-- @is_current_stack Whether this is the stack that the leaderboard shows by default. Until that
--   has a result on the GPU, it is the one with the highest version number.
CREATE VIEW stacks AS
SELECT
    gpu,
    stack,
    row_number() OVER (
        PARTITION BY gpu
        ORDER BY
            stack IS NOT DISTINCT FROM (
                SELECT arg_max(json_extract_string(facts, 'current_stack'), ingest_id) FROM ingest_log
            ) DESC,
            [TRY_CAST(n AS BIGINT) FOR n IN regexp_extract_all(stack, '\d+')] DESC, stack
    ) = 1 AS is_current_stack
FROM (
    SELECT DISTINCT gpu, stack FROM record_history
    WHERE source = 'sol-execbench' AND reason IS NULL AND removed_by IS NULL
);
