-- One row per argument that an operation's version has had.
CREATE TABLE internal.argument_history (
    operation VARCHAR NOT NULL,
    workload_digest VARCHAR NOT NULL,
    direction VARCHAR NOT NULL,
    "position" INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    dtype VARCHAR NOT NULL,
    dimensions VARCHAR[] NOT NULL
);
