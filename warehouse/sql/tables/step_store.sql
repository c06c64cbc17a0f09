-- One row per step, as warehouse/analysis/steps.py found it when the warehouse was published.
CREATE TABLE internal.step_store (
    source VARCHAR NOT NULL,
    machine VARCHAR NOT NULL,
    card VARCHAR,
    operation VARCHAR NOT NULL,
    implementation VARCHAR,
    metric VARCHAR NOT NULL,
    unit VARCHAR NOT NULL,
    "commit" VARCHAR,
    previous_commit VARCHAR,
    sitting_id VARCHAR NOT NULL,
    previous_sitting_id VARCHAR NOT NULL,
    margin BIGINT NOT NULL,
    cause VARCHAR NOT NULL,
    factor DOUBLE NOT NULL,
    cases BIGINT NOT NULL,
    changed_cases BIGINT NOT NULL,
    changed_factor DOUBLE NOT NULL,
    least_factor DOUBLE NOT NULL,
    greatest_factor DOUBLE NOT NULL,
    changed_workloads VARCHAR[] NOT NULL
);
