-- One row per source and operation, with its family in the vocabulary.
-- key: source, operation
CREATE VIEW internal.families AS FROM operation_families;
