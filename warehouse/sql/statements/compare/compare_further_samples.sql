SELECT format(
    '{} has further samples: {:,}. Only each problem''s first is compared, and {}:best takes its '
        || 'fastest correct one.',
    $label, count(*), $label
)
FROM evaluation_samples
WHERE name = $name AND NOT is_first
HAVING count(*) > 0
