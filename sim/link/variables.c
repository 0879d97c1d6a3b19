#include "sim/link/variables.h"

#include <ctype.h>
#include <string.h>

#include "core/counts.h"

enum { DYNAMIC_ALIGNMENT = 16 };

// Slot 0 is that of dynamic shared memory. Within its slot, a variable has the offset that it would have if all were
// packed, and so the same banks and alignment.
static uint64_t shared_address(Linker *linker, const Symbol *symbol) {
    Kernel *kernel = linker->kernel;
    const size_t alignment = symbol->alignment ? symbol->alignment : 1;
    const size_t offset = divide_up(kernel->static_shared, alignment) * alignment;
    const uint64_t address = SHARED_BASE + ++linker->shared_variables * SHARED_GAP + offset;
    kernel->static_shared = offset + symbol->bytes;
    linker->too_large |= address + SHARED_GAP >= SHARED_END || kernel->static_shared > SHARED_GAP / 4;
    return address;
}

static uint32_t add(Kernel *kernel, KernelVariable variable) {
    APPEND(&kernel->variables, variable);
    return (uint32_t)kernel->variables.count - 1;
}

static uint64_t next_slot(const Kernel *kernel) { return VARIABLE_BASE + kernel->variables.count * REGION_GAP; }

// All `extern __shared__` arrays are one and the same.
static uint32_t place_dynamic(Kernel *kernel, const Symbol *symbol) {
    FOR_EACH (variable, &kernel->variables)
        if (variable->is_dynamic) return (uint32_t)(variable - kernel->variables.items);
    return add(kernel, (KernelVariable){SPACE_SHARED, symbol->name, SHARED_BASE, .is_dynamic = true});
}

uint32_t variable_place(Linker *linker, const Symbol *symbol, bool per_thread) {
    Kernel *kernel = linker->kernel;
    uint32_t *number = symbol_number(linker, symbol);
    if (*number) return *number - 1;
    if (symbol->space != SPACE_SHARED)
        *number = 1 + add(kernel, (KernelVariable){symbol->space, "", next_slot(kernel), symbol->bytes, per_thread});
    else if (symbol->bytes == 0)
        *number = 1 + place_dynamic(kernel, symbol);
    else
        *number = 1 + add(kernel,
                          (KernelVariable){SPACE_SHARED, symbol->name, shared_address(linker, symbol), symbol->bytes});
    return *number - 1;
}

static bool is_frame_pointer(const Term *term) {
    return term->name && (strcmp(term->name, "%SP") == 0 || strcmp(term->name, "%SPL") == 0);
}

static int compare_pieces(const void *left, const void *right) {
    const FramePiece *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

void variables_split_frame(Linker *linker, const PtxFunction *function) {
    Kernel *kernel = linker->kernel;
    const Statement *first = linker->module->statements.items + function->first_statement;
    const bool has_frame = function->statements > 0 && is_frame_pointer(operand_term(linker, first->operands[0], 0));
    const Symbol *depot = has_frame ? term_symbol(linker, first, operand_term(linker, first->operands[1], 0)) : NULL;
    linker->frame.count = 0;
    if (!depot || depot->space != SPACE_LOCAL) return;
    APPEND(&linker->frame, (FramePiece){0});
    for (const Statement *statement = first; statement < first + function->statements; statement++) {
        const uint64_t offset = operand_term(linker, statement->operands[2], 0)->value.wide;
        if (is_frame_pointer(operand_term(linker, statement->operands[1], 0)) && offset < depot->bytes)
            APPEND(&linker->frame, (FramePiece){offset});
    }
    qsort(linker->frame.items, linker->frame.count, sizeof(FramePiece), compare_pieces);
    FOR_EACH (piece, &linker->frame) {
        const size_t end = piece + 1 < linker->frame.items + linker->frame.count ? piece[1].offset : depot->bytes;
        piece->variable = add(
            kernel, (KernelVariable){SPACE_LOCAL, "", next_slot(kernel) + piece->offset, end - piece->offset, true});
    }
    *symbol_number(linker, depot) = 1 + (uint32_t)linker->frame.items[0].variable;
    kernel->functions.items[linker->function].has_locals = true;
}

bool variables_frame_pointer(const Linker *linker, const Term *term, uint64_t offset, uint64_t *address) {
    if (linker->frame.count == 0 || !is_frame_pointer(term)) return false;
    FOR_EACH (piece, &linker->frame)
        if (piece->offset <= offset)
            *address = linker->kernel->variables.items[piece->variable].address - piece->offset;
    return true;
}

void variables_finish(Linker *linker) {
    Kernel *kernel = linker->kernel;
    const uint64_t offset = divide_up(kernel->static_shared, DYNAMIC_ALIGNMENT) * DYNAMIC_ALIGNMENT;
    FOR_EACH (variable, &kernel->variables)
        if (variable->is_dynamic) variable->address += offset;
    FOR_EACH (preset, &kernel->presets)
        if (preset->kind == PRESET_DYNAMIC_ADDRESS) preset->value = literal_of(preset->value.wide + offset);
}

// A C++ name ends with its length and its text, and then perhaps with an E, or with _0 to tell it from its namesakes.
ShortText source_name(const char *mangled) {
    ShortText name = short_text("%s", mangled);
    for (const char *at = mangled + 1; strncmp(mangled, "_Z", 2) == 0 && *at; at++) {
        if (!isdigit((unsigned char)*at) || isdigit((unsigned char)at[-1])) continue;
        char *text = NULL;
        const size_t length = strtoul(at, &text, 10);
        if (length == 0 || length > strlen(text) || text[length + strspn(text + length, "E_0123456789")]) continue;
        name = short_text("%.*s", (int)length, text);
        if (at[-1] == 'E' && !text[length]) break;
    }
    return name;
}
