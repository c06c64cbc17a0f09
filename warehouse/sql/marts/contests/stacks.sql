-- One row per card and evaluation stack on which SOL-ExecBench has a result.
-- key: source, card, stack
-- @is_current_stack Whether this is the stack that the leaderboard shows by default. Until that
--   has a result on the card, it is the one with the highest version number.
CREATE VIEW internal.stacks AS
SELECT
    *,
    row_number() OVER (
        PARTITION BY card
        ORDER BY
            stack IS NOT DISTINCT FROM (
                SELECT arg_max(json_extract_string(facts, 'current_stack'), ingest_id)
                FROM logged_ingests
            ) DESC,
            [TRY_CAST(n AS BIGINT) FOR n IN regexp_extract_all(stack, '\d+')] DESC, stack
    ) = 1 AS is_current_stack
FROM (SELECT DISTINCT source, gpu, card, stack FROM counted_entries WHERE source = 'sol-execbench');
