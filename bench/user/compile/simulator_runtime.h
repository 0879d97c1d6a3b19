// The simulator's stand-in for cudart, which the program carries as text.
#pragma once

// All of it, as one C file. The caller frees it.
char *simulator_runtime_text(void);

// Its cublas_v2.h, which takes the place of the toolkit's.
const char *simulator_cublas_header(void);
