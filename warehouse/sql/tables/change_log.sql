-- One row per difference that an ingest made.
CREATE TABLE internal.change_log (
    ingest_id INTEGER NOT NULL,
    external_id VARCHAR NOT NULL,
    operation VARCHAR,
    change VARCHAR NOT NULL,
    reason VARCHAR,
    detail VARCHAR,
    implementation VARCHAR,
    user_id BIGINT,
    host VARCHAR,
    stack VARCHAR,
    run_digest VARCHAR,
    latency_ns BIGINT,
    sol_score DOUBLE,
    previous_user_id BIGINT,
    previous_latency_ns BIGINT,
    previous_sol_score DOUBLE,
    source VARCHAR,
    previous_implementation VARCHAR
);
