// What the parts of the linker share.
#pragma once

#include "sim/machine/kernel.h"

// A stretch of a function's frame that holds one of its local variables.
typedef struct {
    size_t offset, variable;
} FramePiece;

typedef struct {
    const PtxModule *module;
    const uint64_t *addresses;
    Kernel *kernel;
    size_t function; // the one that is being linked

    // For each of the module's symbols: its first register, variable or function in the kernel, plus 1; or 0.
    uint32_t *numbers;
    StringSet presets; // each one's name or value, with its register
    LIST(FramePiece) frame;
    size_t shared_variables;
    bool too_large;
} Linker;

static inline const Term *operand_term(const Linker *linker, PtxOperand operand, size_t index) {
    static const Term none;
    return index < operand.count ? &linker->module->terms.items[operand.first + index] : &none;
}

// The symbol that a term names at a statement, or NULL.
static inline const Symbol *term_symbol(const Linker *linker, const Statement *statement, const Term *term) {
    return term->name ? ptx_lookup(linker->module, statement->scope, term->name, &(size_t){0}) : NULL;
}

static inline uint32_t *symbol_number(const Linker *linker, const Symbol *symbol) {
    return &linker->numbers[symbol - linker->module->symbols.items];
}
