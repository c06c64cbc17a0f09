-- One row, which names the format of this file.
-- @format_version The version of the stored tables. A release refuses a newer one.
-- @declarations_sha256 The hash of the declarations that the views and macros were made from.
CREATE TABLE internal.warehouse_format (
    format_version INTEGER NOT NULL,
    declarations_sha256 VARCHAR NOT NULL
);
