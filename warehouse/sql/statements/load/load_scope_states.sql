DELETE FROM scope_states WHERE source = $connector AND scope IN (SELECT scope FROM incoming);

INSERT INTO scope_states SELECT $connector, scope, fingerprint, state FROM incoming;
