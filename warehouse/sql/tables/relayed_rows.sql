-- One row per row that a connector last passed on for another connector's source. Internal: those
-- that count are copied into the history tables, where their records have the flag second_hand.
-- @connector Who passed it on.
-- @target The table that it is meant for.
-- @fields The row, by column.
CREATE TABLE relayed_rows (
    connector VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    target VARCHAR NOT NULL,
    fields JSON NOT NULL
);
