// Times a function that has passed, for a teacher's table.
#pragma once

#include "bench/check/result.h"

// The measurement has checks of its own. A failure there goes into the verdict, and the result's note says what it was.
bool time_entry(EntryPoint *entry, Verdict *verdict, const CheckSettings *settings, CheckResult *result, Error *error);
