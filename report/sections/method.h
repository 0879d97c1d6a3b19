// How the times were taken. Only what applies to the points that are shown is said.
#pragma once

#include "report/model/fleet.h"

typedef enum { METHOD_IN_BRIEF, METHOD_IN_FULL } MethodLength;

// The caller frees the lines.
Lines method_of(const Fleet *fleet, MethodLength length);
