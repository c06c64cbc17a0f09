-- One row per version of an upstream record, counted or not.
-- @alias_id Another id that boards may use for it: its collection upload's.
-- @implementation The mode's title, or the user's name when this version was seen.
-- @latency_ms The latency as published, in milliseconds.
-- @avg_speedup The speedup as published, which differs between SOL's two feeds.
-- @fast_1_count Number of workloads on which it beats the baseline, as published.
-- @fast_1_total Number of workloads, as published.
-- @worker_id The machine that evaluated it.
-- @listed_score The score in the submissions window, which a board may have corrected since.
-- @listed_latency_ms The latency in the submissions window; null if known only from a board.
-- @was_on_board Whether a board ever showed it.
-- @flags The flags that the connector set. runs adds noisy and beats_sol_bound.
-- @unrounded_ns latency_ns before rounding, where the source's own records go by the fraction.
-- @sitting_id Null where the host has only one sitting.
-- @run_form The digest of the form that its manifests are made of. Null where they are stored.
-- @implementation_digest Null where its manifests are stored.
CREATE TABLE internal.record_history (
    version BIGINT NOT NULL,
    record_key VARCHAR NOT NULL,
    external_id VARCHAR NOT NULL,
    operation VARCHAR NOT NULL,
    raw_sha256 VARCHAR NOT NULL,
    alias_id VARCHAR,
    reason VARCHAR,
    detail VARCHAR,
    implementation VARCHAR,
    mode VARCHAR,
    user_id BIGINT,
    kernel_id BIGINT,
    gpu VARCHAR,
    hardware VARCHAR,
    host VARCHAR,
    stack VARCHAR,
    "precision" VARCHAR,
    run_digest VARCHAR,
    comparison_key VARCHAR,
    workload_digest VARCHAR,
    latency_ns BIGINT,
    ci95_low_ns BIGINT,
    ci95_high_ns BIGINT,
    std_ns BIGINT,
    min_ns BIGINT,
    max_ns BIGINT,
    samples BIGINT,
    sol_score DOUBLE,
    latency_ms DOUBLE,
    avg_speedup DOUBLE,
    fast_1_count BIGINT,
    fast_1_total BIGINT,
    worker_id VARCHAR,
    listed_score DOUBLE,
    listed_latency_ms DOUBLE,
    was_on_board BOOLEAN NOT NULL DEFAULT false,
    submitted_at TIMESTAMPTZ,
    observed_at TIMESTAMPTZ,
    measured_at TIMESTAMPTZ,
    flags VARCHAR[] NOT NULL,
    statistic VARCHAR DEFAULT 'mean',
    spread_low_ns BIGINT,
    spread_high_ns BIGINT,
    peak_memory_mb DOUBLE,
    unrounded_ns DOUBLE,
    sitting_id VARCHAR,
    "role" VARCHAR,
    written_by VARCHAR,
    implementation_digest VARCHAR,
    run_form VARCHAR
);
