-- One row per machine whose name is no sitting's own, with the sitting that the name stands for: the
-- newest of its history or, if it has none, of all.
-- key: source, machine
CREATE VIEW internal.newest_sittings AS
SELECT source, machine, arg_max(sitting_id, (is_history, "position")) AS sitting_id, count(*) AS sittings
FROM sittings
GROUP BY source, machine
HAVING bool_and(sitting_id <> machine);
