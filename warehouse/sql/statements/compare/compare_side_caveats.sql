-- What a side's files hold, and a comparison does not see.
SELECT format('{} has unreadable records: {:,}, in the table exclusions.', $label, count(*))
FROM unreadable_results
WHERE prefix = $prefix AND name = $name
HAVING count(*) > 0
