-- The comparison key of an entry, from its digest.
CREATE MACRO internal.contest_of(digest) AS
(SELECT min(r.comparison_key) FROM record_versions AS r WHERE r.run_digest = digest AND r.is_entry);
