// A PTX module as it is written: its symbols, and the statements of its functions. Names are not yet resolved.
#pragma once

#include "core/error.h"
#include "core/list.h"
#include "sim/ptx/lexer.h"
#include "sim/ptx/types.h"

// A literal, or a name plus a literal offset.
typedef struct {
    const char *name; // or NULL
    Literal value;
    bool negated; // !p
} Term;

typedef LIST(Term) Terms;

// One term, or several: {a, b}, (a, b) or p|q.
typedef struct {
    size_t first, count; // in the module's terms
    char bracket;        // the one that opens it, or 0
} PtxOperand;

// A line of CUDA source. For code from the toolkit's headers, it is the line that called that code.
typedef struct {
    unsigned file, line;
} Location;

enum { MAX_OPERANDS = 6 };

typedef struct {
    const char *opcode;
    Term guard; // has no name if there is none
    PtxOperand operands[MAX_OPERANDS];
    size_t operand_count;
    bool understood; // its operands are in the grammar
    size_t scope;
    Location location;
} Statement;

typedef enum { SYMBOL_VARIABLE, SYMBOL_LABEL, SYMBOL_JUMP_TABLE, SYMBOL_FUNCTION } SymbolKind;

typedef struct {
    SymbolKind kind;
    const char *name;
    size_t scope;
    size_t index; // a label's statement, or a function's number

    Space space; // of a variable, from here on; a register is one too
    PtxType type;
    size_t bytes, alignment; // an array of no given length has no bytes
    size_t registers;        // N for %r<N>, and otherwise 0
    bool managed;
    PtxOperand initialiser; // or a jump table's labels
} Symbol;

typedef struct {
    const char *name;
    bool is_kernel, is_defined;
    size_t first_symbol, symbols, results, parameters; // its results are its first symbols, and its parameters follow
    size_t first_statement, statements;
    size_t max_threads; // from __launch_bounds__, or 0
} PtxFunction;

typedef struct {
    LIST(Symbol) symbols;
    LIST(PtxFunction) functions;
    LIST(Statement) statements;
    Terms terms;
    LIST(size_t) outer_scopes; // for each scope, the one around it; scope 0 is the module
    LIST(const char *) files;  // by their numbers, with NULL for those that are unused
    StringSet strings;
    StringSet names; // "SCOPE NAME", with the symbol's number plus 1
} PtxModule;

// Adds a symbol. One of the same name in the same scope is hidden by it.
void ptx_declare(PtxModule *module, Symbol symbol);

// The symbol that a name means in a scope, or NULL. For %r7 of %r<9>, `number` gets 7, and otherwise 0.
const Symbol *ptx_lookup(const PtxModule *module, size_t scope, const char *name, size_t *number);

// The path of a location's file, or "".
const char *ptx_file(const PtxModule *module, Location location);

void ptx_free(PtxModule *module);
