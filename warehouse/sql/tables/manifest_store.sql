-- One row per digest ever stored. Those of the kind Form are what formed_manifests fills in.
-- @body The canonical JSON that was hashed.
-- @metadata The newest metadata seen for the digest, as JSON.
CREATE TABLE internal.manifest_store (
    digest VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    body VARCHAR NOT NULL,
    metadata VARCHAR NOT NULL,
    added_by INTEGER NOT NULL
);
