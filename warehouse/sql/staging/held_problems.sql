-- One row per problem of the version that an imported evaluation ran.
CREATE VIEW internal.held_problems AS FROM evaluated_problem_history WHERE removed_by IS NULL;
