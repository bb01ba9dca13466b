// Hands rows to a Python function that returns nothing, as foreach() does.
#pragma once

#include "operators/cursor.h"

// Sends every batch of one partition, and then an empty message that marks its end.
[[nodiscard]] bool python_consume(int handle, Cursor *rows, Error *error);
