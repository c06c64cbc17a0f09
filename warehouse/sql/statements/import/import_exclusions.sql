-- Those of the scopes $1, without the runs of earlier imports, whose detail opens with $2.
SELECT reason, detail, record_key, raw_sha256
FROM held_records
WHERE scope IN (SELECT unnest($1::JSON::VARCHAR[])) AND reason IS NOT NULL AND NOT starts_with(detail, $2)
ORDER BY reason, version
