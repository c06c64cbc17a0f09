-- One row per evaluation and baseline of its host and level, with the reason if that baseline is
-- left out of the scores. evaluation_speedups has the others.
-- @name The evaluation's name.
-- @level The KernelBench level.
-- @baseline The baseline's mode, such as torch.
-- @problem The problem's number within its level.
-- @operation The problem that the baseline timed.
-- @why_left_out Why the two are not compared, in words; null if they are.
-- @evaluated_operation The problem of that number that the evaluation ran; null if not known.
-- @run_digest The baseline's run.
-- @version The baseline's row in record_history.
CREATE VIEW evaluation_pairs AS
WITH numbered AS (
    SELECT
        i.name,
        i.level,
        i.scope,
        i.problem_version,
        r.mode AS baseline,
        TRY_CAST(regexp_extract(r.operation, '/(\d+)', 1) AS BIGINT) AS problem,
        r.operation,
        o.raw_sha256 AS problem_sha256,
        r.run_digest,
        r.version
    FROM imports AS i
    JOIN record_history AS r
        ON r.source = i.baseline_source
        AND r.host = i.host
        AND split_part(r.operation, '/', 1) = 'level' || i.level
    JOIN operation_history AS o
        ON o.scope = r.scope AND o.workload_digest = r.workload_digest AND o.removed_by IS NULL
    WHERE r.reason IS NULL AND r.removed_by IS NULL
)

SELECT
    b.name,
    b.level,
    b.baseline,
    b.problem,
    b.operation,
    CASE
        WHEN b.problem IS NULL THEN 'the baseline''s problem has no number'
        WHEN count(*) OVER (PARTITION BY b.name, b.level, b.baseline, b.problem) > 1
            THEN 'two baselines share the number'
        WHEN b.problem_version IS NULL OR e.problem_sha256 = b.problem_sha256 THEN NULL
        WHEN e.operation IS NULL THEN 'the evaluated version has no single problem of that number'
        WHEN e.operation <> b.operation THEN 'the baseline timed a different problem of that number'
        ELSE 'the baseline timed a different version of the problem'
    END AS why_left_out,
    e.operation AS evaluated_operation,
    b.run_digest,
    b.version
FROM numbered AS b
LEFT JOIN evaluated_problem_history AS e
    ON e.scope = b.scope AND e.problem = b.problem AND e.removed_by IS NULL;
