DELETE FROM scope_states WHERE source = $source AND scope IN (SELECT scope FROM incoming);

INSERT INTO scope_states SELECT $source, scope, fingerprint, state FROM incoming;
