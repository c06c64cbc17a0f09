-- One row per run of Liger-Kernel's, with what was run spelled out.
-- key: run_digest
CREATE VIEW internal.liger_runs AS
SELECT
    r.*,
    r.mode AS pass,
    w.x_name,
    w.x_label,
    w.x_value,
    TRY_CAST(w.x_value AS DOUBLE) AS x,
    w.parameters,
    starts_with(r.implementation, 'liger') AS is_liger
FROM counted_timings AS r
-- By scope, since a label can change between them.
JOIN workload_versions AS w
    ON w.source = r.source AND w.scope = r.scope AND w.workload_digest = r.workload_digest
WHERE r.source = 'liger' AND NOT r.is_retired AND w.is_held;
