// Turns a statement's operands into registers.
#pragma once

#include "sim/instructions/form.h"
#include "sim/link/state.h"

// Each of these fails if a name has no meaning that the simulator knows.
bool operands_link_guard(Linker *linker, const Statement *statement, Instruction *in);
bool operands_link(Linker *linker, const Statement *statement, const Form *form, Instruction *in);

// Adds one input.
bool operands_add_input(Linker *linker, const Statement *statement, const Term *term, Instruction *in);

// Numbers the registers that a function declares, so that they lie together.
void operands_number_registers(Linker *linker, KernelFunction *function);
