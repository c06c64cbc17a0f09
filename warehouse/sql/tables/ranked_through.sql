-- One row, which tells whether rank_store is up to date.
-- @ingests Number of ingests that were loaded when ranks were computed.
-- @edits The value of rank_edits() at that time.
CREATE TABLE internal.ranked_through (
    ingests BIGINT NOT NULL,
    edits BIGINT
);
