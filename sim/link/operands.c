#include "sim/link/operands.h"

#include <string.h>

#include "sim/link/variables.h"

#define AXES(name, kind)                                                                                               \
    {name ".x", kind, 0}, {name ".y", kind, 1}, { name ".z", kind, 2 }

static const struct {
    const char *name;
    PresetKind kind;
    unsigned value;
} special_registers[] = {
    AXES("%tid", PRESET_THREAD),
    AXES("%ntid", PRESET_BLOCK_SIZE),
    AXES("%ctaid", PRESET_BLOCK),
    AXES("%nctaid", PRESET_GRID_SIZE),
    {"%laneid", PRESET_LANE},
    {"%warpid", PRESET_WARP},
    {"%lanemask_eq", PRESET_LANE_MASK, IS_EQUAL},
    {"%lanemask_lt", PRESET_LANE_MASK, IS_LESS},
    {"%lanemask_le", PRESET_LANE_MASK, IS_LESS | IS_EQUAL},
    {"%lanemask_gt", PRESET_LANE_MASK, IS_GREATER},
    {"%lanemask_ge", PRESET_LANE_MASK, IS_GREATER | IS_EQUAL},
    {"%dynamic_smem_size", PRESET_DYNAMIC_SHARED},
    {"WARP_SZ", PRESET_LITERAL, WARP_SIZE},
};

static uint32_t preset(Linker *linker, PresetKind kind, Literal value) {
    Kernel *kernel = linker->kernel;
    size_t *number = string_set_number(
        &linker->presets, short_text("%d %x %llx", kind, value.narrow, (unsigned long long)value.wide).text);
    if (!*number)
        APPEND(&kernel->presets, (PresetRegister){(uint32_t)(*number = kernel->register_count++), kind, value});
    return (uint32_t)*number;
}

void operands_number_registers(Linker *linker, KernelFunction *function) {
    Kernel *kernel = linker->kernel;
    const PtxFunction *source = function->source;
    function->first_register = kernel->register_count;
    for (size_t i = source->first_symbol; i < source->first_symbol + source->symbols && !linker->too_large; i++) {
        const Symbol *symbol = &linker->module->symbols.items[i];
        if (symbol->kind != SYMBOL_VARIABLE || symbol->space != SPACE_REGISTER) continue;
        linker->numbers[i] = kernel->register_count + 1;
        kernel->register_count += symbol->registers ? (uint32_t)symbol->registers : 1;
        linker->too_large = kernel->register_count > MAX_REGISTERS;
    }
    function->register_count = kernel->register_count - function->first_register;
}

typedef struct {
    uint32_t number;
    PtxType type; // PTX_NONE for a preset
} Resolved;

static bool resolve_register(const Linker *linker, const Statement *statement, const Term *term, Resolved *resolved) {
    size_t index = 0;
    const Symbol *symbol = term->name ? ptx_lookup(linker->module, statement->scope, term->name, &index) : NULL;
    if (!symbol || symbol->kind != SYMBOL_VARIABLE || symbol->space != SPACE_REGISTER ||
        !*symbol_number(linker, symbol))
        return false;
    *resolved = (Resolved){*symbol_number(linker, symbol) - 1 + (uint32_t)index, symbol->type};
    return true;
}

// The address of a variable or a function, plus `offset`.
static bool resolve_address(Linker *linker, const Symbol *symbol, uint64_t offset, Resolved *resolved) {
    uint64_t address = linker->addresses[symbol - linker->module->symbols.items];
    PresetKind kind = PRESET_LITERAL;
    if (symbol->kind == SYMBOL_VARIABLE && !address && symbol->space != SPACE_GLOBAL &&
        symbol->space != SPACE_CONSTANT && symbol->space != SPACE_REGISTER) {
        const uint32_t number = variable_place(linker, symbol, true);
        const KernelVariable *variable = &linker->kernel->variables.items[number];
        address = variable->address;
        if (variable->is_dynamic) kind = PRESET_DYNAMIC_ADDRESS;
    }
    resolved->number = preset(linker, kind, literal_of(address + offset));
    return address != 0;
}

// In an address, a name's offset is left for the instruction to add.
static bool resolve_input(Linker *linker, const Statement *statement, const Term *term, bool is_address,
                          Resolved *resolved) {
    *resolved = (Resolved){REGISTER_ZERO};
    uint64_t frame = 0;
    if (!term->name) return is_address || (resolved->number = preset(linker, PRESET_LITERAL, term->value));
    if (variables_frame_pointer(
            linker, term, (is_address ? term : operand_term(linker, statement->operands[2], 0))->value.wide, &frame))
        return (resolved->number = preset(linker, PRESET_LITERAL, literal_of(frame)));
    if (resolve_register(linker, statement, term, resolved)) return is_address || term->value.wide == 0;
    for (size_t i = 0; i < COUNT(special_registers); i++)
        if (strcmp(special_registers[i].name, term->name) == 0)
            return (resolved->number =
                        preset(linker, special_registers[i].kind, literal_of(special_registers[i].value)));
    const Symbol *symbol = term_symbol(linker, statement, term);
    return symbol && resolve_address(linker, symbol, is_address ? 0 : term->value.wide, resolved);
}

static bool add_input(Linker *linker, const Statement *statement, Term term, bool is_address, Instruction *in) {
    const PtxType source_type = in->types[1] ? in->types[1] : in->types[0];
    const bool is_predicate = in->types[0] == PTX_PRED && !in->space;
    if (!term.name && is_predicate && term.value.wide) term.value = literal_of(UINT64_MAX);
    Resolved resolved;
    if (in->input_count == MAX_INPUTS - 1 || !resolve_input(linker, statement, &term, is_address, &resolved))
        return false;
    if (is_address && in->input_count >= COUNT(in->offsets)) return false;
    if (is_address) in->offsets[in->input_count] = (int64_t)term.value.wide;
    const bool wide =
        resolved.type ? ptx_types[resolved.type].bytes == 8 : is_address || ptx_types[source_type].bytes == 8;
    in->wide_inputs |= (uint32_t)wide << in->input_count;
    in->negated_inputs |= (uint32_t)term.negated << in->input_count;
    in->predicate_inputs |= (uint32_t)(resolved.type == PTX_PRED) << in->input_count;
    in->inputs[in->input_count++] = resolved.number;
    return true;
}

bool operands_add_input(Linker *linker, const Statement *statement, const Term *term, Instruction *in) {
    return add_input(linker, statement, *term, false, in);
}

static bool add_output(const Linker *linker, const Statement *statement, const Term *term, Instruction *in) {
    Resolved resolved = {REGISTER_SINK};
    const bool is_sink = term->name && strcmp(term->name, "_") == 0;
    if (in->output_count == MAX_OUTPUTS || !(is_sink || resolve_register(linker, statement, term, &resolved)))
        return false;
    in->wide_outputs |= ptx_types[resolved.type].bytes == 8;
    in->outputs[in->output_count++] = resolved.number;
    return true;
}

bool operands_link_guard(Linker *linker, const Statement *statement, Instruction *in) {
    Resolved resolved;
    if (!statement->guard.name) return true;
    if (!resolve_register(linker, statement, &statement->guard, &resolved)) return false;
    in->guard = resolved.number;
    in->guard_negated = statement->guard.negated;
    return true;
}

bool operands_link(Linker *linker, const Statement *statement, const Form *form, Instruction *in) {
    for (size_t i = 0; i < statement->operand_count; i++) {
        const PtxOperand operand = statement->operands[i];
        in->group_sizes[i] = (uint8_t)operand.count;
        for (size_t j = 0; j < operand.count; j++) {
            const Term *term = operand_term(linker, operand, j);
            if (!(i == 0 && !form->no_output ? add_output(linker, statement, term, in)
                                             : add_input(linker, statement, *term, operand.bracket == '[', in)))
                return false;
        }
    }
    if (form->takes_carry) in->inputs[in->input_count++] = REGISTER_CARRY;
    if (form->gives_carry && in->output_count == 1) in->outputs[in->output_count++] = REGISTER_CARRY;
    return form->no_output || in->output_count > 0;
}
