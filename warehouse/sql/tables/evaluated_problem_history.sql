-- One row per problem of the version that an imported evaluation ran, where that is known.
-- @problem_sha256 The hash of the problem's file; null if two files share the number.
CREATE TABLE internal.evaluated_problem_history (
    problem BIGINT NOT NULL,
    operation VARCHAR NOT NULL,
    problem_sha256 VARCHAR
);
