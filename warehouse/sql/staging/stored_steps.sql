-- One row per step that was found when the warehouse was published.
CREATE VIEW internal.stored_steps AS FROM step_store;
