-- One row per counted record, ranked when the warehouse was published.
-- key: version
CREATE VIEW internal.stored_ranks AS FROM rank_store;
