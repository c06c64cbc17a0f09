-- One row per state that a row of a kernel's board has had, with the name that it showed.
CREATE TABLE internal.board_history (
    kernel_id BIGINT NOT NULL,
    operation VARCHAR NOT NULL,
    gpu VARCHAR NOT NULL,
    stack VARCHAR NOT NULL,
    board_rank BIGINT,
    record_key VARCHAR,
    submission_id BIGINT,
    user_id BIGINT,
    username VARCHAR NOT NULL,
    sol_score DOUBLE,
    latency_ns BIGINT,
    submitted_at TIMESTAMPTZ
);
