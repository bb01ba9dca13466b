// The functions that describe the session.
#include "functions/scalar.h"

#define FACT(function, text)                                                              \
  static bool function(const Context *context, const Expr *, const Expr **out, Error *) { \
    return (*out = expr_string(context->arena, text));                                    \
  }

FACT(zone, "UTC")
FACT(catalog, "spark_catalog")
FACT(database, "default")
FACT(release, "4.1.2 f0bb2e6a47d0ebda424ffd633fcea8644a597954")

// clang-format off
FUNCTION_TABLE(environment_functions,
  LENIENT("current_timezone", "-> string", .replace = zone),
  LENIENT("current_catalog", "-> string", .replace = catalog),
  LENIENT("current_schema", "-> string", .aliases = "current_database", .replace = database,
          .plan = "current_schema()", .sql = "current_schema()"),
  LENIENT("version", "-> string", .replace = release),
);
