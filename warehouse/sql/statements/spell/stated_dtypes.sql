SELECT "precision" FROM record_history
UNION SELECT "precision" FROM import_history
UNION SELECT unnest(dtypes) FROM operation_history
UNION SELECT dtype FROM argument_history
