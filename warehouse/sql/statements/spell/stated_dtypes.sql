SELECT DISTINCT unnest(dtypes) FROM operation_history
UNION SELECT dtype FROM argument_history
