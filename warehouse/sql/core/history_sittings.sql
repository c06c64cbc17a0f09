-- One row per sitting that is history.
-- key: source, sitting_id
-- @is_placed Whether its place among the commits is known.
-- @is_searched Whether steps are searched in it. Users import in the order of their commits, but a
--   public source may time an old commit late.
CREATE VIEW internal.history_sittings AS
SELECT
    *,
    "commit" IS NULL OR commit_position IS NOT NULL OR committed_at IS NOT NULL AS is_placed,
    is_placed OR is_import(source) AS is_searched
FROM sittings
WHERE is_history;
