-- sized_results, with the rows of a named CTE in place of block_rows. So rows can be dropped before
-- any work is done on them, which a filter on the view does not achieve.
CREATE MACRO internal.sized_results_of(chosen_rows) AS TABLE
WITH worked AS (
    SELECT * EXCLUDE (stored) FROM block_work(chosen_rows)
    UNION ALL BY NAME
    SELECT * EXCLUDE (stack, flags), stack AS version
    FROM run_work
    WHERE family IS NOT NULL AND NOT list_contains(flags, 'retired')
),

bounded AS (
    SELECT
        * REPLACE (CASE WHEN reads_all THEN bytes END AS bytes),
        impossibility(w) AS impossible,
        -- Reading fewer bytes would not lower a bound that the operations set.
        CASE
            WHEN flops / flops_per_ns >= w.bytes / bytes_per_ns THEN 'compute'
            WHEN reads_all AND flops_per_ns * bytes_per_ns IS NOT NULL THEN 'memory'
        END AS bound_by,
        CASE bound_by
            WHEN 'compute' THEN flops / flops_per_ns WHEN 'memory' THEN w.bytes / bytes_per_ns
        END AS bound_ns
    FROM worked AS w
)

SELECT
    *,
    flops / latency_ns / 1e3 AS tflops,
    bytes / latency_ns AS gb_s,
    CASE WHEN bound_ns > latency_ns THEN 1 ELSE bound_ns / latency_ns END AS share_of_peak,
    coalesce(bound_ns > 1.05 * latency_ns, false) AS is_above_roof,
    bytes <= cache_bytes AS fits_cache
FROM bounded;
