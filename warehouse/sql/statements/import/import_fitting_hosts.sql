SELECT source, host
FROM fitting_hosts([{
    'name': '', 'level': ?::INTEGER, 'problems': ?::VARCHAR[], 'cards': ?::VARCHAR[],
    'precision': ?::VARCHAR
}])
