INSERT INTO manifest_store BY NAME FROM incoming ANTI JOIN manifest_store USING (digest);
