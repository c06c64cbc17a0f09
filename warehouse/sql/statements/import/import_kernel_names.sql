SELECT operation FROM operations WHERE source = 'sol-execbench' AND is_current ORDER BY operation
