// A Python file with Numba's kernels. describe_script/ turns it into a CUDA file, which is then handled like any other.
#pragma once

#include "bench/user/script_answer.h"
#include "bench/worker/supervisor.h"

bool is_script(const char *path);

bool script_translate(const Script *script, Supervisor *supervisor, Error *error);
