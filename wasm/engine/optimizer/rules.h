// The optimizer's rules, by the file that holds them. optimizer.c says how each is applied.
// A rule returns its argument when it has nothing to do, and NULL when it has filled the error.
#pragma once

#include "optimizer/rewrite.h"

// finish_analysis.c
Rule attach_hints, remove_wrappers, pull_out_nondeterministic, pull_out_grouping;
Simplifier replace_shorthand, replace_date_words;

// set_operations.c
Rule replace_set_operations, combine_unions, drop_repeated_branches, push_project_into_union;

// fold_constants.c
Rule propagate_constants, propagate_foldables;
Simplifier fold_constants, propagate_nulls, push_null_tests_down, reorder_arithmetic;

// simplify_calls.c
Simplifier simplify_in, simplify_like, simplify_calls;

// simplify_logic.c
Rule simplify_self_comparisons, replace_nulls_in_conditions;
Simplifier simplify_booleans;

// simplify_branches.c
Simplifier simplify_branches, push_into_branches;

// unwrap_casts.c
Simplifier unwrap_casts;

// constraints.c
Rule infer_filters, prune_filters;
// Conditions that hold for every row of the plan.
ExprList plan_constraints(Optimizer *optimizer, const Plan *plan);

// push_filters.c
Rule push_filters, push_filters_past_unary, push_filters_into_joins, push_weaker_filters;
// The input columns on which a node's rows can as well be filtered before it as after it.
ExprList columns_passed_through(Optimizer *optimizer, const Plan *plan);
bool can_test_in_join(const Expr *condition);

// joins.c
Rule reorder_joins, eliminate_outer_joins, simplify_join_condition, normalize_floating_keys;

// push_semi_joins.c
Rule push_semi_joins;

// prune_columns.c
Rule prune_columns;

// collapse.c
Rule collapse_projects, collapse_repartitions, remove_noops;

// aliases.c
Rule remove_redundant_aliases, update_nullability;

// limits.c
Rule push_project_under_limit, push_limits, eliminate_limits;

// sorts.c
Rule eliminate_sorts, simplify_single_rows;

// windows.c
Rule collapse_windows, transpose_windows, drop_constant_partitions, push_limit_under_window,
    infer_window_limits;
Simplifier first_as_nth_value;

// local_relations.c
Rule evaluate_local_relations, propagate_empty;

// aggregates.c
Rule simplify_grouping, remove_redundant_aggregates;
Simplifier drop_needless_distinct, drop_constant_aggregate_filter, narrow_decimal_aggregates;
// Whether the aggregate gives the same result however often each input row occurs.
bool ignores_duplicates(Optimizer *optimizer, const Plan *aggregate);

// distinct_aggregates.c
Rule expand_distinct_aggregates;

// merge_subqueries.c
Rule merge_scalar_subqueries;

// python_udfs.c
Rule extract_python_udfs;
