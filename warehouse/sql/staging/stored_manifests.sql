-- One row per digest, with the text that was hashed apart from its metadata.
CREATE VIEW internal.stored_manifests AS FROM manifest_store;
