-- One row per sample that an imported evaluation has held.
-- @problem The problem's number within its level.
-- @sample_id Which attempt at the problem this is, from 0.
-- @outcome correct, not_timed (correct, but without a runtime), incorrect or not_compiled.
-- @latency_ms The runtime as the file gives it, in milliseconds.
-- @is_excessive Whether KernelBench marked it with excessive_speedup.
CREATE TABLE internal.sample_history (
    source VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    added_by INTEGER NOT NULL,
    removed_by INTEGER,
    problem BIGINT NOT NULL,
    sample_id BIGINT NOT NULL,
    outcome VARCHAR NOT NULL,
    latency_ms DOUBLE,
    latency_ns BIGINT,
    std_ns BIGINT,
    samples BIGINT,
    hardware VARCHAR,
    raw_sha256 VARCHAR NOT NULL,
    min_ns BIGINT,
    is_excessive BOOLEAN
);
