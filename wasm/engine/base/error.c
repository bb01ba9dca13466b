// Composes error messages in Spark's form.
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Cuts at a character boundary when the message is full, so that it stays valid UTF-8.
static void append(Error *error, const char *format, va_list arguments) {
  size_t used = strlen(error->message), room = sizeof error->message - used;
  if ((size_t)vsnprintf(error->message + used, room, format, arguments) < room) return;
  size_t end = sizeof error->message - 2;
  while (end > 0 && (error->message[end] & 0xC0) == 0x80) end--;
  error->message[end] = 0;
}

void error_append(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append(error, format, arguments);
  va_end(arguments);
}

bool error_raise(Error *error, Condition condition, const char *format, ...) {
  Error raised = {.condition = condition};  // the arguments may point into *error
  if (condition.name && condition.name[0] != '_') error_append(&raised, "[%s] ", condition.name);
  va_list arguments;
  va_start(arguments, format);
  append(&raised, format, arguments);
  va_end(arguments);
  if (condition.sql_state) error_append(&raised, " SQLSTATE: %s", condition.sql_state);
  *error = raised;
  return false;
}

bool error_unsupported(Error *error, const char *what, ...) {
  Error text = {0};
  va_list arguments;
  va_start(arguments, what);
  append(&text, what, arguments);
  va_end(arguments);
  return error_raise(error, ERR_UNSUPPORTED, "Larder doesn't support %s.", text.message);
}

bool error_is(const Error *error, Condition condition) {
  const char *name = error->condition.name;
  if (name && condition.name) return strcmp(name, condition.name) == 0;
  return name == condition.name && strcmp(error->condition.exception, condition.exception) == 0;
}
