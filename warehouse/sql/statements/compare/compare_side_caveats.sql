-- What a side's files hold, and a comparison does not see.
SELECT format('{} has unreadable records: {:,}, in the table exclusions.', $label, count(*))
FROM unreadable_results
WHERE prefix = $prefix AND name = $name
HAVING count(*) > 0
UNION ALL
SELECT format(
    '{} has further samples: {:,}. Only each problem''s first is compared, and {}:best takes its '
        || 'fastest correct one.',
    $label, count(*), $label
)
FROM evaluation_samples
WHERE $prefix = 'eval' AND name = $name AND $is_bare AND NOT is_first
HAVING count(*) > 0
