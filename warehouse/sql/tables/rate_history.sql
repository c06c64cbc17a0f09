-- One row per rate that has counted in a sitting.
CREATE TABLE internal.rate_history (
    external_id VARCHAR NOT NULL,
    host VARCHAR NOT NULL,
    sitting_id VARCHAR NOT NULL,
    operation VARCHAR NOT NULL,
    workload_digest VARCHAR NOT NULL,
    implementation VARCHAR NOT NULL,
    hardware VARCHAR,
    rate DOUBLE NOT NULL,
    unit VARCHAR NOT NULL,
    measured_at TIMESTAMPTZ,
    raw_sha256 VARCHAR NOT NULL
);
