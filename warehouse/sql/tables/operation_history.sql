-- One row per state that an operation's version has had.
CREATE TABLE internal.operation_history (
    operation VARCHAR NOT NULL,
    workload_digest VARCHAR NOT NULL,
    operation_digest VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    family VARCHAR NOT NULL,
    collection VARCHAR,
    dtypes VARCHAR[] NOT NULL,
    workloads INTEGER NOT NULL,
    is_current BOOLEAN NOT NULL,
    raw_sha256 VARCHAR NOT NULL,
    kernel_id BIGINT,
    description VARCHAR,
    tags VARCHAR[] NOT NULL,
    models VARCHAR[] NOT NULL,
    baseline_ns BIGINT,
    bound_ns BIGINT,
    submission_count BIGINT,
    problem_uri VARCHAR
);
