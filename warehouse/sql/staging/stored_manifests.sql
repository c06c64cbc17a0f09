-- One row per digest, with the text that was hashed apart from its metadata.
-- key: digest
CREATE VIEW internal.stored_manifests AS FROM manifest_store;
