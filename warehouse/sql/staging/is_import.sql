-- Whether a source's rows are the user's own, which no public answer holds.
CREATE MACRO internal.is_import(source) AS source = 'local';
