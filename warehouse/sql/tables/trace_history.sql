-- One row per line that an imported trace has held. trace_lines describes the other columns.
-- @occurrence Which of the solution's workloads with these axes on this card this is, from 1.
-- @uuid The workload's id in the trace, which tells workloads with the same axes apart.
-- @variant Like occurrence, but lines that neither uuid nor inputs tell apart are one workload.
CREATE TABLE internal.trace_history (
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
