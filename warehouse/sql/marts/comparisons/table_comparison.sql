-- Two frameworks' versions on systems, named as for `kernelrank compare`, paired by shape: one row
-- per pair, and per result that has no partner. outcome is timed, method_changed, or unpaired with
-- a reason. ratio is base time over new time: above 1, new is faster. It is null where the method
-- changed, and base_method and new_method then say how. Take a mean only within one operation and
-- dtype, and read caveats. `kernelrank show` takes base_id and new_id. An unknown name is an error.
CREATE MACRO table_comparison(base_side, new_side) AS TABLE
WITH shapes AS (FROM paired_shapes(base_side, new_side, NULL, NULL, []::VARCHAR[])),

blocks AS MATERIALIZED (FROM counted_blocks),

methods AS (FROM block_pairs(base_side, new_side))

SELECT * EXCLUDE (base_gpu, new_gpu) FROM described_shapes('shapes', 'blocks', 'methods');
