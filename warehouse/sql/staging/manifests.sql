-- One row per digest ever stored, old ones included.
-- key: digest
-- @kind The kind of manifest, such as BenchmarkRun.
-- @manifest The whole manifest, with the newest metadata seen for the digest.
CREATE VIEW manifests AS
SELECT digest, kind, ('{"metadata":' || metadata || ',' || substr(body, 2))::JSON AS manifest
FROM manifest_store;
