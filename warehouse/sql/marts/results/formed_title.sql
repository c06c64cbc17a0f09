-- The title in the manifests of a record, if they are made of a form.
CREATE MACRO internal.formed_title(r) AS
CASE WHEN r.run_form IS NOT NULL THEN concat_ws(' · ', r.implementation, r.operation, r.hardware) END;
