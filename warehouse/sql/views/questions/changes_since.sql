-- What changed since a date? The public sources' rows of changes that were published after time t,
-- which is what runs_as_of(t) does not know yet. Give t a zone, as in '2026-11-24 12:00Z'.
-- @external_id The result's id; kernel/ID for revised_bounds and user/ID for renamed.
-- @previous_implementation For new_record, the newest name of who held the record before.
CREATE MACRO changes_since(t) AS TABLE
SELECT * FROM changes WHERE source <> 'local' AND seen_at > t::TIMESTAMPTZ;
