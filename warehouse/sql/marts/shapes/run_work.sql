-- One row per row of all_runs whose work is known, with its card's roofline if that is known too.
-- family is null where the problem has no shape, and only its least work is known.
-- key: run_digest
CREATE VIEW internal.run_work AS
SELECT
    r.source, r.operation, r.external_id, r.run_digest, r.implementation, r.host, r.stack,
    r.card, r.latency_ns, r.flags,
    s.* EXCLUDE (source, operation, workload_digest, dtype, least_flops, least_elements),
    t.dtype,
    coalesce(s.least_flops, shape_flops(s)) AS flops,
    coalesce(s.least_elements * t.activation_bytes, shape_bytes(s, t.activation_bytes, t.weight_bytes)) AS bytes,
    p.* EXCLUDE (card, dtype)
FROM all_runs AS r
JOIN known_shapes AS s USING (source, operation, workload_digest)
JOIN shape_types AS t ON t.dtype IS NOT DISTINCT FROM coalesce(r."precision", s.dtype)
LEFT JOIN rooflines AS p ON p.card = r.card AND p.dtype IS NOT DISTINCT FROM t.dtype;
