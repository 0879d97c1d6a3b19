// From an opcode to the code that runs it.
#pragma once

#include "sim/instructions/form.h"

// Takes the instruction's opcode apart into its fields, and finds its row; or NULL.
const Form *form_find(Instruction *in);

// Gives the instruction its code, once its operands are filled in. With no form, or one that does not take these
// operands, that code ends the launch as unsupported: so only an instruction that is reached needs to be known.
void form_apply(const Form *form, Instruction *in);
