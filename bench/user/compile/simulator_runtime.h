// The simulator's stand-in for cudart, which the program carries as text.
#pragma once

#include "core/string_value.h"

// All of it, as one C file. The caller frees it.
char *simulator_runtime_text(void);

// Its cublas_v2.h, which takes the place of the toolkit's.
const char *simulator_cublas_header(void);

// The call that a compiler's or linker's messages show the stand-in to lack, or "".
String simulator_runtime_lacks(const char *messages);
