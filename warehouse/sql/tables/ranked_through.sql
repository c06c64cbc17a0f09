-- One row, which tells whether rank_store is up to date. Internal.
-- @ingests Number of ingests that were loaded when ranks were computed.
CREATE TABLE ranked_through (
    ingests BIGINT NOT NULL
);
