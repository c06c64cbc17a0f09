-- One row per name that a user has had.
CREATE TABLE internal.user_history (
    source VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    added_by INTEGER NOT NULL,
    removed_by INTEGER,
    user_id BIGINT NOT NULL,
    username VARCHAR NOT NULL
);
