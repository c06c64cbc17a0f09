-- Those of the files with the hashes $2 in the scopes $1, without what an import before had of them.
SELECT reason, detail
FROM held_records
WHERE reason IS NOT NULL AND NOT starts_with(detail, $3)
    AND scope IN (SELECT unnest($1::JSON::VARCHAR[])) AND list_contains($2::VARCHAR[], raw_sha256)
ORDER BY reason, version
