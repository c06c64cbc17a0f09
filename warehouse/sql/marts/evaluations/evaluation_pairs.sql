-- One row per evaluation and baseline of its host and level, with the reason if that baseline is
-- left out of the scores. evaluation_speedups has the others.
-- key: name, level, version
-- @evaluated_operation The problem of that number that the evaluation ran; null if not known.
-- @is_implausible Whether the evaluation's runtimes are too far from their baselines to be of the
--   same problems, in the same unit.
CREATE VIEW internal.evaluation_pairs AS
SELECT
    name,
    level,
    baseline,
    problem,
    operation,
    why_left_out,
    evaluated_operation,
    run_digest,
    version,
    is_implausible
FROM judged_pairs;
