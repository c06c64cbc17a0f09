-- What changed since a date? The public sources' rows of changes that were published after time t,
-- which is what runs_as_of(t) does not know yet. Give t a zone: '2026-11-24 12:00:00Z'.
CREATE MACRO changes_since(t) AS TABLE
SELECT * FROM changes WHERE NOT is_import(source) AND seen_at > t::TIMESTAMPTZ;
