// Checks one file, from its text to its verdict.
#pragma once

#include "bench/check/result.h"
#include "bench/user/kernel_file.h"

// Prints what it finds on stdout, ending with the verdict's line. With lists in --type or --define, the result is the
// worst. It fails only if it is interrupted.
bool check_file(CheckContext *context, const KernelFile *file, const CheckSettings *settings, CheckResult *result,
                Error *error);
