-- One row per machine whose steps are stored.
-- key: source, machine
CREATE VIEW internal.searched_machines AS FROM step_searches;
