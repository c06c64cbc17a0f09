-- One row per argument and workload, with its shape, for every version in operations. For KernelBench
-- these are the tensors that get_inputs returns, less any that cannot be read (the flag unread_inputs).
-- Benchmark files, such as Liger's, describe no tensors: their sizes are in workloads.
-- key: source, operation, workload_digest, workload, direction, position
-- @workload The workload's position.
-- @position The argument's place among the inputs or the outputs, from 1.
-- @shape The sizes; empty for a scalar. A size is null where the workload does not give that axis.
CREATE VIEW tensors AS
SELECT
    a.source,
    a.operation,
    a.workload_digest,
    w."position" AS workload,
    a.direction,
    a."position",
    a.name,
    a.dtype,
    a.dimensions,
    [
        coalesce(TRY_CAST(d AS BIGINT), map_extract(w.axes, d)[1]) FOR d IN a.dimensions
    ] AS shape
FROM (
    SELECT DISTINCT * EXCLUDE (scope, added_by) FROM argument_versions WHERE is_held
) AS a
JOIN workloads AS w USING (source, operation, workload_digest);
