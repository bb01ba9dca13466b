// What the analyzer's files share. A function that returns a pointer gives NULL when it has failed.
#pragma once

#include "analyzer/analyzer.h"
#include "analyzer/conditions.h"

typedef struct Scope Scope;

typedef struct {
  const Context *context;
  const Catalog *catalog;
  Arena *arena;
  Error *error;
  PlanList tables;     // the common table expressions in reach, innermost last
  const Scope *outer;  // of the query that encloses the subquery being analyzed
  int size;  // of all that was walked so far, which bounds a plan that doubles at each step
} Analyzer;

// The names that an expression can use, in the order in which they are tried.
struct Scope {
  Analyzer *analyzer;
  ExprList variables;        // of the enclosing lambdas
  ExprList preferred;        // HAVING tries the grouping columns first
  ExprList input;            // the children's columns
  ExprList hidden;           // these need their qualifier
  LIST(ExprList) fallbacks;  // columns further down, which a filter or a sort may bring up
  ExprList aliases;          // of the select list
  bool naming;          // keeps the aliases inside an expression, which show in its default name
  ExprList aggregated;  // takes the place of `preferred` inside an aggregate function
};

// failures.c

typedef struct {
  int line, position;
} Origin;
#define AT(node) ((Origin){(node)->line, (node)->position})
#define NOWHERE ((Origin){0})

// Spark raises some errors while it resolves, and others from its checks of the finished plan; the
// messages end differently. All of these return NULL.
__attribute__((format(printf, 4, 5))) void *fail_resolving(Analyzer *analyzer, Origin origin,
                                                           Condition condition, const char *format,
                                                           ...);
__attribute__((format(printf, 4, 5))) void *fail_check(Analyzer *analyzer, Origin origin,
                                                       Condition condition, const char *format,
                                                       ...);
void *fail_unsupported(Analyzer *analyzer, const char *what);
// Ends the message of an error that another folder raised.
void *fail_passed_on(Analyzer *analyzer, Origin origin);
void *fail_no_column(Analyzer *analyzer, Origin origin, NameList name, ExprList input, bool ranked);
const char *quoted_name(Analyzer *analyzer, NameList parts);  // `a`.`b`
const char *pretty(Analyzer *analyzer, const Expr *expr);
const char *as_sql(Analyzer *analyzer, const Expr *expr);
const char *pretty_list(Analyzer *analyzer, ExprList exprs);   // "a", "b"
const char *joined_names(Analyzer *analyzer, NameList names);  // a, b
NameList sorted_names(Analyzer *analyzer, NameList names);

// names.c

Scope scope_of(Analyzer *analyzer, PlanList children);
NameList single_name(Analyzer *analyzer, const char *name);
NameList full_name(Analyzer *analyzer, const Expr *column);
// Looks among the columns for a dotted name, which may go on into fields. NULL in `found` for none.
[[nodiscard]] bool find_name(Analyzer *analyzer, ExprList columns, const Expr *name,
                             const Expr **found);
const Expr *resolve_name(const Scope *scope, const Expr *name);
[[nodiscard]] bool expand_stars(const Scope *scope, ExprList *exprs);
// Whether it is the bare word ALL, and no column has that name.
bool is_all_keyword(ExprList exprs, ExprList columns);

// expressions.c

const Expr *resolve_expr(const Expr *expr, void *scope);
// An item of a select list: a column, an alias or a generator.
const Expr *resolve_item(const Expr *expr, void *scope);

const Expr *cast_checked(Analyzer *analyzer, const Expr *expr, const Type *type);
// The value of a foldable expression as a literal of the given type.
const Expr *fold_to_literal(Analyzer *analyzer, const Expr *expr, const Type *type);
const Expr *renamed(Analyzer *analyzer, const Expr *named, const Expr *child);

// calls.c

const Expr *resolve_call(Scope scope, const Expr *call);
const Expr *resolve_udf(Scope *scope, const Expr *udf);
// These bind arguments that are already resolved.
const Expr *call_function(Analyzer *analyzer, const char *name, ExprList args);
const Expr *call_aggregate(Analyzer *analyzer, const char *name, ExprList args);

// checks.c

typedef bool ExprTest(const Expr *expr);
// The first part, from the top, that passes the test. A window's own function does not count.
const Expr *find_part(const Expr *expr, ExprTest *test);
const Expr *find_part_in(ExprList exprs, ExprTest *test);
bool is_aggregate(const Expr *expr);
bool is_generator(const Expr *expr);
bool is_window(const Expr *expr);
bool is_window_function(const Expr *expr);
bool type_has_map(const Type *type);
// The columns that the expressions use and `available` lacks.
ExprList missing_columns(Analyzer *analyzer, ExprList exprs, ExprList available);
// Marks a node as resolved, once it has passed the checks that apply to every kind.
const Plan *finish_node(Analyzer *analyzer, Plan node);
const Plan *project_node(Analyzer *analyzer, ExprList items, const Plan *child);

// analyzer.c

const Plan *resolve_plan(const Plan *plan, void *analyzer);
// An expression node counts as 1.
enum { OPERATOR_SIZE = 100 };
[[nodiscard]] bool count_size(Analyzer *analyzer, int size);

// Each of the resolve_ functions below takes an unresolved node whose children are resolved.

// relations.c

const Plan *resolve_table(Analyzer *analyzer, const Plan *plan);
const Plan *resolve_values(Analyzer *analyzer, const Plan *plan);
const Plan *resolve_table_call(Analyzer *analyzer, const Plan *plan);
const Plan *resolve_rename(Analyzer *analyzer, const Plan *plan);

// select.c

// Expands stars and resolves the items, each of which may use the aliases before it.
[[nodiscard]] bool resolve_items(Scope scope, ExprList *items);
// Replaces each use of an earlier alias by what it names, as an aggregate needs.
[[nodiscard]] bool inline_aliases(Analyzer *analyzer, ExprList *items);
const Plan *resolve_project(Analyzer *analyzer, const Plan *plan);
// The operators that compute resolved items, which may hold generators and windows.
const Plan *build_project(Analyzer *analyzer, ExprList items, const Plan *child);

// generators.c

const Plan *resolve_generate(Analyzer *analyzer, const Plan *plan);
void *fail_nested_generator(Analyzer *analyzer, const Expr *expr);
// The first column that an aliased generator makes, which keeps the alias's id.
const Expr *generated_column(Analyzer *analyzer, const Expr *alias);
// Puts a PLAN_GENERATE over `child` for each generator, whose columns take its place in `items`.
const Plan *extract_generators(Analyzer *analyzer, ExprList *items, const Plan *child);

// frames.c

const Expr *resolve_window(Scope *scope, const Expr *window);

// windows.c

// A select list taken apart: what is computed below the windows, and the items that have windows.
typedef struct {
  ExprList inputs, windowed;
} WindowSplit;
WindowSplit split_windows(Analyzer *analyzer, ExprList items);
// `child` computes the split's inputs.
const Plan *add_windows(Analyzer *analyzer, WindowSplit split, ExprList items, const Plan *child);

// time_windows.c

// Makes a select list's or an aggregate's window() a column of its child. It stays unresolved.
const Plan *extract_time_window(Analyzer *analyzer, const Plan *plan);

// aggregates.c

// `having` may be NULL.
const Plan *resolve_aggregate(Analyzer *analyzer, const Plan *plan, const Plan *having);
// `node` has resolved keys and items, which may hold generators and windows.
const Plan *build_aggregate(Analyzer *analyzer, Plan node, const Plan *having);
const Plan *finish_aggregate(Analyzer *analyzer, Plan node);
// Whether it uses a column outside an aggregate function.
bool uses_bare_column(const Expr *expr);

// grouping_sets.c

// A resolved aggregate's keys, in terms of the columns that the user's query sees.
typedef struct {
  Analyzer *analyzer;
  ExprList source;       // the columns being grouped
  ExprList definitions;  // the keys as written
  ExprList keys;         // the same, or with grouping sets, the columns that stand for them
  const Expr *id;        // the grouping id; NULL without grouping sets
} Grouping;
Grouping grouping_of(Analyzer *analyzer, const Plan *aggregate);
const Function *grouping_function_find(const char *name);
bool is_grouping_call(const Expr *expr);
// Rewrites the keys and the grouping() calls of an expression in terms of the expanded rows.
const Expr *apply_grouping(const Expr *expr, void *grouping);
[[nodiscard]] bool expand_grouping_sets(Analyzer *analyzer, Plan *aggregate);

// clauses.c

// A filter, HAVING, sort or repartitioning.
const Plan *resolve_clause(Analyzer *analyzer, const Plan *plan);
// Makes the hidden columns that the expressions use part of the plan's output.
const Plan *expose_hidden(Analyzer *analyzer, const Plan *plan, ExprList exprs);

// pivot.c

const Plan *resolve_pivot(Analyzer *analyzer, const Plan *plan);
const Plan *resolve_unpivot(Analyzer *analyzer, const Plan *plan);

// joins.c

const Plan *resolve_join(Analyzer *analyzer, const Plan *plan);

// self_joins.c

// Gives new ids to the columns of a child that an earlier child also defines.
[[nodiscard]] bool separate_children(Analyzer *analyzer, PlanList *children);
const Plan *renew_all_columns(Analyzer *analyzer, const Plan *plan);
// Rejects a df["x"] that could mean either side of a self-join.
[[nodiscard]] bool check_frame_columns(Analyzer *analyzer, const Plan *plan);

// set_operations.c

const Plan *resolve_set_operation(Analyzer *analyzer, const Plan *plan);
[[nodiscard]] bool check_no_maps(Analyzer *analyzer, ExprList columns);
// The type that both widen to, where text is never taken for another type; NULL when there is none.
const Type *wider_without_text(Analyzer *analyzer, const Type *a, const Type *b);
// Casts the plan's columns to the given types, if any of them differs.
const Plan *widen_columns(Analyzer *analyzer, const Plan *plan, const Type *const *types);

// subqueries.c

const Expr *resolve_subquery(Scope *scope, const Expr *subquery);
