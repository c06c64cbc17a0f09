-- One row per imported rate, such as a bandwidth, where higher is better. A rate is no time, so it is
-- not in runs. Join it to workloads on source, operation and workload_digest.
-- key: source, sitting_id, workload_digest, implementation, hardware, unit
-- @rate The figure, in unit.
-- @unit One unit for each kind of rate, such as GB/s, TFLOP/s or ops/s.
CREATE VIEW rates AS
SELECT
    r.source,
    r.host,
    r.sitting_id,
    s."commit",
    r.operation,
    r.workload_digest,
    r.implementation,
    r.card,
    r.hardware,
    r.rate,
    r.unit,
    r.measured_at,
    r.raw_sha256
FROM held_rates AS r
LEFT JOIN held_sittings AS s ON s.source = r.source AND s.scope = r.scope;
