// Gives a kernel's shared, local and parameter variables their places.
#pragma once

#include "sim/link/state.h"

// The variable's number in the kernel. It is placed when it is first named.
uint32_t variable_place(Linker *linker, const Symbol *symbol, bool per_thread);

// nvcc puts all of a function's local variables in one array, and takes each one's address as %SP or %SPL plus its
// offset. This cuts that array at those offsets, so that each variable has bounds of its own.
void variables_split_frame(Linker *linker, const PtxFunction *function);

// Whether a term is %SP or %SPL. If so, `address` is what it must hold for the variable at this offset from it.
bool variables_frame_pointer(const Linker *linker, const Term *term, uint64_t offset, uint64_t *address);

// Places dynamic shared memory after the rest.
void variables_finish(Linker *linker);

// The name in the source, given the name in PTX.
ShortText source_name(const char *mangled);
