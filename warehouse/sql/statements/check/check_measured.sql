-- What a sitting's files hold. What is here and not in its series was carried over.
SELECT operation, implementation, card, workload_digest
FROM runs WHERE source = $source AND sitting_id = $sitting_id
UNION
SELECT operation, implementation, card, workload_digest
FROM rates WHERE source = $source AND sitting_id = $sitting_id;
