-- One row per counted record, as ranking_as_of ranks it.
CREATE TABLE internal.rank_store (
    version BIGINT NOT NULL,
    rank INTEGER NOT NULL,
    tier INTEGER NOT NULL,
    board_rank BIGINT,
    best_ns BIGINT NOT NULL,
    group_size INTEGER NOT NULL,
    rank_with_retired INTEGER NOT NULL,
    tier_with_retired INTEGER NOT NULL
);
