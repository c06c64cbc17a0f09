-- One row per state that an import has had. Query imports instead.
-- @kind timings, eval, trace or liger.
-- @name The host for timings and liger, else the name that the user gave.
-- @level The KernelBench level of an evaluation.
-- @host The host that was timed, or whose baselines an evaluation is compared with, if any.
-- @baseline_source Whose host an evaluation is compared with: kernelbench or local.
-- @paths Where the files were read from.
-- @records Number of entries, samples or lines in the files.
-- @excluded Number of those that are in exclusions.
-- @imported_at When the import last changed.
-- @precision The precision that the user stated for an evaluation.
-- @problem_version Which version of the problems an evaluation ran, in words; null if not known.
CREATE TABLE import_history (
    source VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    added_by INTEGER NOT NULL,
    removed_by INTEGER,
    kind VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    level INTEGER,
    host VARCHAR,
    baseline_source VARCHAR,
    paths VARCHAR[] NOT NULL,
    records INTEGER NOT NULL,
    excluded INTEGER NOT NULL,
    imported_at TIMESTAMPTZ NOT NULL,
    "precision" VARCHAR,
    problem_version VARCHAR
);
