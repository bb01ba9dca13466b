// Lets any command read plan JSON.
#pragma once

#include "dataframe/dataframe.h"
#include "session/command.h"

FrameScope command_scope(Command *command);
