-- One row per sample that an imported evaluation has held. evaluation_samples describes the columns.
CREATE TABLE internal.sample_history (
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
