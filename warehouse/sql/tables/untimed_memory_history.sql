-- One row per peak memory that a host's file has held for a workload without a time. The others are
-- in runs. Only comparison reads these.
CREATE TABLE internal.untimed_memory_history (
    host VARCHAR NOT NULL,
    operation VARCHAR NOT NULL,
    workload_digest VARCHAR NOT NULL,
    workload VARCHAR NOT NULL,
    parameters VARCHAR NOT NULL,
    implementation VARCHAR NOT NULL,
    hardware VARCHAR NOT NULL,
    peak_memory_mb DOUBLE NOT NULL,
    measured_at TIMESTAMPTZ NOT NULL,
    sitting_id VARCHAR
);
