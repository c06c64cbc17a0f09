-- One row per digest ever given, old ones included.
-- key: digest
-- @kind The kind of manifest, such as BenchmarkRun.
-- @manifest The whole manifest, with the newest metadata seen for the digest.
CREATE VIEW manifests AS SELECT digest, kind, manifest FROM every_manifest;
