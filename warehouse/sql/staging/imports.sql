-- One row per current import: a host's files, one level of an evaluation, or a trace.
-- key: scope
-- @kind timings, eval, trace, or the format of a benchmark's file, such as liger.
-- @name The name that the user gave: that of the evaluation, the trace or the host.
-- @level The KernelBench level of an evaluation.
-- @host The host that was timed, or whose baselines an evaluation is compared with, if any.
-- @baseline_source Whose host an evaluation is compared with: kernelbench or local.
-- @paths Where the files were read from.
-- @records Number of entries, samples or lines in the files.
-- @excluded Number of those that are in exclusions.
-- @imported_at When the import last changed.
-- @precision The precision that the user stated for an evaluation.
-- @problem_version Which version of the problems an evaluation ran, in words; null if not known.
CREATE VIEW imports AS
SELECT
    kind, name, level, host, baseline_source, paths, records, excluded, imported_at,
    added_by AS ingest_id,
    scope,
    "precision",
    problem_version
FROM import_history
WHERE removed_by IS NULL;
