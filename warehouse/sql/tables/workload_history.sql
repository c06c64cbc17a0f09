-- One row per state that a workload has had, revised bounds included.
CREATE TABLE internal.workload_history (
    operation VARCHAR NOT NULL,
    workload_digest VARCHAR NOT NULL,
    "position" INTEGER NOT NULL,
    axes MAP(VARCHAR, BIGINT) NOT NULL,
    case_id VARCHAR,
    baseline_ms DOUBLE,
    bound_ms DOUBLE,
    label VARCHAR,
    parameters VARCHAR,
    x_name VARCHAR,
    x_value VARCHAR,
    x_label VARCHAR
);
