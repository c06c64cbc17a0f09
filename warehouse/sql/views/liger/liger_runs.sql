-- One row per public Liger-Kernel run, with what was run spelled out.
-- @host The series: main, a further file such as cutile, or one sitting of CI such as ci/0a62700.
-- @operation The kernel's name.
-- @pass What was timed: forward, backward, full (both) or no-grad-forward. Can be null.
-- @x_name The parameter that the benchmark sweeps.
-- @x_label What upstream calls that parameter on its charts.
-- @x_value Its value: a size, or a name such as llama_3_8b.
-- @x x_value as a number; null for a name.
-- @parameters The other parameters, as a JSON object with sorted keys.
-- @implementation The provider, such as liger, huggingface or torch_compile.
-- @is_liger Whether the provider is one of Liger's own: its name begins with liger.
-- @liger_version The version of Liger that the row names.
-- @latency_ns The median, in nanoseconds.
-- @measured_at The machine's local time, taken as UTC.
-- @retired Whether upstream has deleted the series' file.
CREATE VIEW liger_runs AS
SELECT
    r.host,
    r.gpu,
    r.operation,
    r.mode AS pass,
    o.x_name,
    o.x_label,
    o.x_value,
    TRY_CAST(o.x_value AS DOUBLE) AS x,
    o.parameters,
    r.implementation,
    starts_with(r.implementation, 'liger') AS is_liger,
    r.stack AS liger_version,
    r.latency_ns,
    r.spread_low_ns,
    r.spread_high_ns,
    r.peak_memory_mb,
    r.measured_at,
    list_contains(r.flags, 'retired') AS retired,
    r.external_id,
    r.run_digest,
    r.comparison_key,
    r.workload_digest
FROM runs AS r
JOIN (
    -- By series, since a label can change between them.
    SELECT
        scope,
        workload_digest,
        description AS parameters,
        substr(tags[1], length('x_name:') + 1) AS x_name,
        substr(tags[2], length('x_value:') + 1) AS x_value,
        substr(tags[3], length('x_label:') + 1) AS x_label
    FROM operation_history
    WHERE source = 'liger' AND removed_by IS NULL
) AS o ON o.scope = r.host AND o.workload_digest = r.workload_digest
WHERE r.source = 'liger';
