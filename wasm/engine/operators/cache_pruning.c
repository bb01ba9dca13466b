// Tests a column against literals; any other predicate may always match.
#include "operators/cache_pruning.h"

#include "plan/function.h"

typedef struct {
  const Type *type;
  Value lower, upper;
} Range;

static bool range_of(const CachedBatch *batch, ExprList columns, const Expr *operand, Range *out) {
  int index = operand->kind == EXPR_COLUMN ? exprs_find_id(columns, operand->id) : -1;
  TRY(index >= 0 && cached_has_scheme(operand->type) &&
      batch->columns[index].null_count < batch->rows);
  const CachedColumn *column = &batch->columns[index];
  *out = (Range){operand->type, cached_bound(batch, operand->type, column->lower),
                 cached_bound(batch, operand->type, column->upper)};
  return true;
}

// `mirrored` says that the literal stands on the left of the operator.
static bool may_compare(Range range, const char *symbol, bool mirrored, const Expr *literal) {
  if (literal->kind != EXPR_LITERAL || literal->value.null ||
      !type_equal(literal->type, range.type))
    return true;
  if (strcmp(symbol, "startswith") == 0) {
    if (mirrored) return true;
    range.lower.s.length = MIN(range.lower.s.length, literal->value.s.length);
    range.upper.s.length = MIN(range.upper.s.length, literal->value.s.length);
    symbol = "=";
  }
  int lower = value_compare(range.type, range.lower, literal->value);
  int upper = value_compare(range.type, range.upper, literal->value);
  if (strcmp(symbol, "=") == 0 || strcmp(symbol, "<=>") == 0) return lower <= 0 && upper >= 0;
  bool or_equal = symbol[1] == '=';
  return (symbol[0] == '<') != mirrored ? lower < or_equal : upper > -or_equal;
}

static bool may_be_null(const CachedBatch *batch, ExprList columns, const Expr *operand,
                        bool null) {
  int index = operand->kind == EXPR_COLUMN ? exprs_find_id(columns, operand->id) : -1;
  return index < 0 || batch->columns[index].null_count != (null ? 0 : batch->rows);
}

bool batch_may_match(const CachedBatch *batch, ExprList columns, const Expr *predicate) {
  static const char *const comparisons[] = {"=", "<=>", "<", "<=", ">", ">=", "startswith"};
  const Expr **args = predicate->args.items;
  if (expr_is_call(predicate, "and"))
    return batch_may_match(batch, columns, args[0]) && batch_may_match(batch, columns, args[1]);
  if (expr_is_call(predicate, "or"))
    return batch_may_match(batch, columns, args[0]) || batch_may_match(batch, columns, args[1]);
  if (expr_is_call(predicate, "isnull")) return may_be_null(batch, columns, args[0], true);
  if (expr_is_call(predicate, "isnotnull")) return may_be_null(batch, columns, args[0], false);

  Range range;
  if (expr_is_call(predicate, "in") && range_of(batch, columns, args[0], &range)) {
    for (int i = 1; i < predicate->args.count; i++)
      if (may_compare(range, "=", false, args[i])) return true;
    return false;
  }
  for (int i = 0; i < COUNT_OF(comparisons); i++) {
    if (!expr_is_call(predicate, comparisons[i])) continue;
    if (range_of(batch, columns, args[0], &range))
      return may_compare(range, comparisons[i], false, args[1]);
    if (range_of(batch, columns, args[1], &range))
      return may_compare(range, comparisons[i], true, args[0]);
  }
  return true;
}
