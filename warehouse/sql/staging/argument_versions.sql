-- One row per argument that an operation's version has had, with its type in the vocabulary.
-- key: source, scope, operation, workload_digest, direction, position, added_by
CREATE VIEW internal.argument_versions AS
SELECT a.* REPLACE (t.dtype AS dtype), a.dtype AS stated_dtype, a.removed_by IS NULL AS is_held
FROM argument_history AS a
LEFT JOIN dtype_spellings AS t ON t.stated = a.dtype;
