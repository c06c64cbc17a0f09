-- Two sides, named as for `kernelrank compare`, paired by workload: one row per pair, and per
-- result that has no partner. outcome is timed, began_passing, stopped_passing, or unpaired with a
-- reason. ratio is base time over new time: above 1, new is faster, and memory_ratio is the same
-- for peak memory. Take a mean only within one gpu, and read caveats. Name one of a host's sittings
-- by its sitting_id. An unknown name is an error. For frameworks' versions, see table_comparison.
CREATE MACRO comparison(base_side, new_side) AS TABLE
FROM paired_results(base_side, new_side, []::VARCHAR[], false, false, true);
