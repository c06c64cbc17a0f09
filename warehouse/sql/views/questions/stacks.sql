-- One row per GPU and evaluation stack on which SOL-ExecBench has a result.
-- @is_current_stack Whether this is the newest stack, by version number, with a result on the GPU.
CREATE VIEW stacks AS
SELECT
    gpu,
    stack,
    row_number() OVER (
        PARTITION BY gpu
        ORDER BY [TRY_CAST(n AS BIGINT) FOR n IN regexp_extract_all(stack, '\d+')] DESC, stack
    ) = 1 AS is_current_stack
FROM (SELECT DISTINCT gpu, stack FROM runs WHERE source = 'sol-execbench');
