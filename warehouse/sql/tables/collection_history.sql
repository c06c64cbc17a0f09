-- One row per state that a row of a collection's board has had.
CREATE TABLE internal.collection_history (
    collection_id BIGINT NOT NULL,
    collection VARCHAR NOT NULL,
    gpu VARCHAR NOT NULL,
    stack VARCHAR NOT NULL,
    board_rank BIGINT,
    user_id BIGINT,
    username VARCHAR NOT NULL,
    sol_score DOUBLE NOT NULL,
    solved_count BIGINT,
    solved_total BIGINT,
    submitted_at TIMESTAMPTZ
);
