-- One row per problem of the version that an imported evaluation ran.
-- key: scope, problem
CREATE VIEW internal.held_problems AS FROM evaluated_problem_history WHERE removed_by IS NULL;
