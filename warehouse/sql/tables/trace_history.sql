-- One row per line that an imported trace has held.
-- @line The line's place among the trace's records, from 1.
-- @operation The kernel's name, as the trace gives it.
-- @solution The solution's name; empty if the trace gives none.
-- @axes The sizes that the line gives, by lower-cased axis name.
-- @occurrence Which of the solution's workloads with these axes on this card this is, from 1.
-- @status The harness's verdict, such as PASSED.
-- @latency_ms The latency as the trace gives it, in milliseconds; null unless the line passed.
-- @uuid The workload's id in the trace, which tells workloads with the same axes apart.
-- @variant Like occurrence, but lines that neither uuid nor inputs tell apart are one workload.
-- @measured_at The line's timestamp, taken as UTC unless it has a zone.
CREATE TABLE internal.trace_history (
    source VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    added_by INTEGER NOT NULL,
    removed_by INTEGER,
    line INTEGER NOT NULL,
    operation VARCHAR NOT NULL,
    solution VARCHAR NOT NULL,
    axes MAP(VARCHAR, BIGINT) NOT NULL,
    occurrence INTEGER NOT NULL,
    status VARCHAR NOT NULL,
    latency_ms DOUBLE,
    hardware VARCHAR,
    raw_sha256 VARCHAR NOT NULL,
    uuid VARCHAR,
    variant INTEGER,
    measured_at TIMESTAMPTZ
);
