-- One row, which names the format of this file.
CREATE TABLE internal.warehouse_format (
    format_version INTEGER NOT NULL,
    declarations_sha256 VARCHAR NOT NULL
);
