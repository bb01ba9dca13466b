// Errors. A fallible function returns false, having filled the caller's Error; TRY passes it on.
// Each folder lists the conditions it raises in its own conditions.h.
#pragma once

#define TRY(call)              \
  do {                         \
    if (!(call)) return false; \
  } while (0)

typedef struct {
  const char *exception;  // the class PySpark raises, such as "AnalysisException"
  const char *name;       // what getCondition() gives; NULL when Spark has none
  const char *sql_state;  // NULL when Spark prints none
} Condition;

#define CONDITION(exception, name, sql_state) ((Condition){exception, name, sql_state})
#define ERR_UNSUPPORTED CONDITION("LarderUnsupportedError", "LARDER_UNSUPPORTED", NULL)
#define ERR_LIMIT CONDITION("LarderLimitError", "LARDER_LIMIT", NULL)
#define ERR_OUT_OF_MEMORY CONDITION("LarderLimitError", "LARDER_OUT_OF_MEMORY", NULL)
#define ERR_PROTOCOL CONDITION("LarderInternalError", "LARDER_BAD_COMMAND", NULL)
#define ERR_STOPPED CONDITION("KeyboardInterrupt", NULL, NULL)

typedef struct {
  Condition condition;
  char message[3072];
} Error;

// Sets the message to "[NAME] text SQLSTATE: state", less the parts that the condition lacks; a
// legacy name, starting with "_", is not printed. Always returns false.
__attribute__((format(printf, 3, 4))) bool error_raise(Error *error, Condition condition,
                                                       const char *format, ...);
// "Larder doesn't support <what>." Always returns false.
__attribute__((format(printf, 2, 3))) bool error_unsupported(Error *error, const char *what, ...);
// Adds to the end of the message, for Spark's trailers such as "; line 1 pos 7".
__attribute__((format(printf, 2, 3))) void error_append(Error *error, const char *format, ...);
bool error_is(const Error *error, Condition condition);
