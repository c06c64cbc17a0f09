-- One row per name that a user has had.
CREATE TABLE internal.user_history (
    user_id BIGINT NOT NULL,
    username VARCHAR NOT NULL
);
