// Whose fault it is that a compiler failed: the file's, the options', or the machine's.
#pragma once

#include "bench/user/compile/toolchain.h"
#include "core/string_value.h"

// Sets the error from what the compiler `said` while it worked in `folder`. Returns true if the file is to blame.
bool failure_explain(const char *compiler, const char *said, const char *folder, CompileOptions options, Error *error);

// Whether a kernel calls a __device__ function that its own text does not define.
bool failure_lacks_device_code(const char *said);

// The first function or variable that the linker's messages say is defined nowhere, or "".
String failure_undefined_name(const char *said);

// The name from CUDA's libraries that the messages show the simulator's stand-in to lack, or "".
String failure_missing_cuda_name(const char *said);
