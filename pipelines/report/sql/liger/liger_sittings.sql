SELECT host, "position", "commit" AS commit_id, "release", began_at AS sitting_at
FROM sittings
WHERE source = 'liger' AND machine = 'ci'
ORDER BY "position";
