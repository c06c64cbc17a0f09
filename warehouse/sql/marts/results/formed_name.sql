-- The name in a submission's manifests, if they are made of a form.
CREATE MACRO internal.formed_name(run_form, external_id) AS
CASE WHEN run_form IS NOT NULL THEN 'sol-' || replace(external_id, '/', '-') END;
