-- One row per row that a connector last passed on for another connector's source. Those that
-- count are copied into the history tables, where their records have the flag second_hand.
-- @connector Who passed it on.
-- @target The table that it is meant for.
-- @fields The row, by column.
-- @lost_since For a row that is no longer passed on, and stays as those of held_losses do: when
--   the first ingest that lacked it began.
CREATE TABLE internal.relayed_rows (
    connector VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    target VARCHAR NOT NULL,
    fields JSON NOT NULL,
    lost_since TIMESTAMPTZ
);
