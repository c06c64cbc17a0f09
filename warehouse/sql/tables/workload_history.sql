-- One row per state that a workload has had, revised bounds included.
CREATE TABLE internal.workload_history (
    source VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    added_by INTEGER NOT NULL,
    removed_by INTEGER,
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
