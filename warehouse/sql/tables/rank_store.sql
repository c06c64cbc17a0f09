-- One row per current run, ranked. Query ranks or ranked_runs instead.
CREATE TABLE rank_store (
    version BIGINT NOT NULL,
    rank INTEGER NOT NULL,
    tier INTEGER NOT NULL,
    board_rank BIGINT,
    best_ns BIGINT NOT NULL,
    group_size INTEGER NOT NULL
);
