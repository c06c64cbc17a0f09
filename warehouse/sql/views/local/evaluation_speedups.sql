-- One row per evaluation, baseline mode and problem that has a baseline, with sample 0's speedup.
-- A number that two of a mode's baselines share identifies neither, and is left out.
-- @name The evaluation's name.
-- @level The KernelBench level.
-- @baseline The baseline's mode, such as torch.
-- @problem The problem's number within its level.
-- @outcome correct, not_timed, incorrect, not_compiled, or missing if there is no sample 0.
-- @latency_ns Sample 0's runtime, in nanoseconds.
-- @baseline_ns The baseline's mean, in nanoseconds.
-- @speedup The baseline's mean over sample 0's runtime; null unless it is correct and timed.
-- @exceeds_noise Whether the two differ by more than noise and rounding, by the rule of tiers;
--   null without both standard deviations.
-- @hardware The GPU that the evaluation names.
-- @baseline_hardware The GPU that the baseline names.
-- @predates_edit Whether the problem was edited after the baseline was timed.
-- @baseline_flags The flags that the baseline was loaded with.
-- @run_digest The baseline's run.
CREATE VIEW evaluation_speedups AS
WITH numbered AS (
    SELECT
        i.name,
        i.level,
        r.*,
        TRY_CAST(regexp_extract(r.operation, '/(\d+)', 1) AS BIGINT) AS problem
    FROM imports AS i
    JOIN record_history AS r
        ON r.source = i.baseline_source
        AND r.host = i.host
        AND split_part(r.operation, '/', 1) = 'level' || i.level
    WHERE r.reason IS NULL AND r.removed_by IS NULL
),

unambiguous AS (
    SELECT * FROM numbered
    WHERE problem IS NOT NULL
    QUALIFY count(*) OVER (PARTITION BY name, level, mode, problem) = 1
),

-- By content, so that an imported baseline learns of edits that upstream makes later.
edited AS (
    SELECT DISTINCT o.workload_digest
    FROM operations AS o
    JOIN operations AS upstream
        ON upstream.operation = o.operation AND upstream.raw_sha256 = o.raw_sha256
    WHERE upstream.source = 'kernelbench' AND NOT upstream.is_current
)

SELECT
    b.name,
    b.level,
    b.mode AS baseline,
    b.problem,
    b.operation,
    coalesce(s.outcome, 'missing') AS outcome,
    s.latency_ns,
    b.latency_ns AS baseline_ns,
    b.latency_ms / s.latency_ms AS speedup,
    abs(b.latency_ns - s.latency_ns)
        > noise_margin(b.latency_ns, b.std_ns, b.samples)
        + noise_margin(s.latency_ns, s.std_ns, s.samples) AS exceeds_noise,
    s.hardware,
    b.hardware AS baseline_hardware,
    list_contains(b.flags, 'problem_changed') OR e.workload_digest IS NOT NULL AS predates_edit,
    b.flags AS baseline_flags,
    b.run_digest
FROM unambiguous AS b
LEFT JOIN evaluation_samples AS s
    ON s.name = b.name AND s.level = b.level AND s.problem = b.problem AND s.sample_id = 0
LEFT JOIN edited AS e ON e.workload_digest = b.workload_digest;
