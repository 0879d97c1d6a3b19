#include "sim/link/linker.h"

#include <string.h>

#include "sim/instructions/table.h"
#include "sim/link/operands.h"
#include "sim/link/variables.h"

// Its number in the kernel. It is linked after those that were named before it.
static uint32_t add_function(Linker *linker, const Symbol *symbol) {
    Kernel *kernel = linker->kernel;
    uint32_t *number = symbol_number(linker, symbol);
    if (*number) return *number - 1;
    const PtxFunction *source = &linker->module->functions.items[symbol->index];
    APPEND(&kernel->functions, (KernelFunction){source});
    return (*number = (uint32_t)kernel->functions.count) - 1;
}

static bool find_label(const Linker *linker, const Statement *statement, const Term *term, uint32_t *pc) {
    const KernelFunction *function = &linker->kernel->functions.items[linker->function];
    const Symbol *label = term_symbol(linker, statement, term);
    if (!label || label->kind != SYMBOL_LABEL) return false;
    *pc = function->entry + (uint32_t)(label->index - function->source->first_statement);
    return true;
}

// brx.idx index, table
static bool link_jump_table(Linker *linker, const Statement *statement, Instruction *in) {
    const Symbol *table = term_symbol(linker, statement, operand_term(linker, statement->operands[1], 0));
    if (!table || table->kind != SYMBOL_JUMP_TABLE) return false;
    for (uint32_t pc = 0; in->target_count < table->initialiser.count; in->target_count++) {
        if (!find_label(linker, statement, operand_term(linker, table->initialiser, in->target_count), &pc))
            return false;
        APPEND(&linker->kernel->lists, pc);
    }
    return operands_add_input(linker, statement, operand_term(linker, statement->operands[0], 0), in);
}

// call (results)?, function or pointer, (arguments)?, prototype?
static bool link_call(Linker *linker, const Statement *statement, Instruction *in) {
    Kernel *kernel = linker->kernel;
    const Term *callee = operand_term(linker, statement->operands[statement->operands[0].bracket == '('], 0);
    const Symbol *symbol = term_symbol(linker, statement, callee);
    const bool direct = symbol && symbol->kind == SYMBOL_FUNCTION;
    const uint32_t function = direct ? add_function(linker, symbol) : CALL_THROUGH_POINTER;
    APPEND(&kernel->lists, function);
    for (const PtxOperand *operand = statement->operands; operand < statement->operands + statement->operand_count;
         operand++) {
        for (size_t i = 0; operand->bracket == '(' && i < operand->count; i++) {
            const Symbol *variable = term_symbol(linker, statement, operand_term(linker, *operand, i));
            if (!variable || variable->kind != SYMBOL_VARIABLE || variable->space != SPACE_PARAM) return false;
            const uint32_t number = variable_place(linker, variable, true);
            APPEND(&kernel->lists, number);
        }
    }
    in->target_count = (uint32_t)kernel->lists.count - in->target;
    FOR_EACH (other, &linker->module->symbols) // a pointer may lead to any
        if (!direct && other->kind == SYMBOL_FUNCTION && !linker->module->functions.items[other->index].is_kernel)
            add_function(linker, ptx_lookup(linker->module, 0, other->name, &(size_t){0}));
    return direct || operands_add_input(linker, statement, callee, in);
}

static bool link_operands(Linker *linker, const Statement *statement, const Form *form, Instruction *in) {
    in->target = (uint32_t)linker->kernel->lists.count;
    switch (form->operands) {
    case OPERANDS_LABEL:
        return find_label(linker, statement, operand_term(linker, statement->operands[0], 0), &in->target);
    case OPERANDS_JUMP_TABLE: return link_jump_table(linker, statement, in);
    case OPERANDS_CALL: return link_call(linker, statement, in);
    case OPERANDS_IGNORED: return true;
    default: return operands_link(linker, statement, form, in);
    }
}

// What the race checker needs to know of the kernel as a whole.
static void note_access(Kernel *kernel, const Instruction *in) {
    const bool may_be_shared = in->space != SPACE_PARAM && in->space != SPACE_LOCAL && in->space != SPACE_CONSTANT;
    const bool writes = opcode_among(in, "st atom red wmma.store");
    const unsigned bytes = ptx_types[in->types[0]].bytes;
    if (may_be_shared && writes && bytes < kernel->narrowest_access) kernel->narrowest_access = bytes;
    kernel->has_fence |= in->releases || opcode_among(in, "membar fence");
}

static void link_statement(Linker *linker, const Statement *statement) {
    const char *source = operand_term(linker, statement->operands[1], 0)->name;
    const bool reads_clock = source && (strncmp(source, "%clock", 6) == 0 || strncmp(source, "%globaltimer", 12) == 0);
    Statement clock = *statement;
    clock.opcode = "mov.clock";
    clock.operand_count = 1;
    if (reads_clock) statement = &clock;

    Instruction in = {.opcode = statement->opcode, .location = statement->location};
    for (size_t i = 0; i < MAX_OUTPUTS; i++) in.outputs[i] = REGISTER_SINK;
    const Form *form = form_find(&in);
    if (form) in.variant = form->variant;
    const bool linked = operands_link_guard(linker, statement, &in) && form && statement->understood &&
                        link_operands(linker, statement, form, &in);
    if (form && !linked && source && *source == '%' && !term_symbol(linker, statement, &(Term){source}))
        in.opcode = source;
    form_apply(linked ? form : NULL, &in);
    note_access(linker->kernel, &in);
    APPEND(&linker->kernel->code, in);
}

static void link_function(Linker *linker) {
    Kernel *kernel = linker->kernel;
    KernelFunction *function = &kernel->functions.items[linker->function];
    const PtxFunction *source = function->source;
    if (!source->is_defined) return;
    function->entry = (uint32_t)kernel->code.count;
    function->first_variable = kernel->variables.count;
    for (size_t i = 0; i < source->results + source->parameters; i++) {
        const Symbol *parameter = &linker->module->symbols.items[source->first_symbol + i];
        linker->too_large |= parameter->space != SPACE_PARAM;
        variable_place(linker, parameter, linker->function > 0);
    }
    operands_number_registers(linker, function);
    variables_split_frame(linker, source);
    linker->too_large |= kernel->code.count + source->statements >= MAX_INSTRUCTIONS;
    for (size_t i = 0; i < source->statements && !linker->too_large; i++)
        link_statement(linker, &linker->module->statements.items[source->first_statement + i]);
    link_statement(linker, &(Statement){"ret", .understood = true});
}

bool link_kernel(const PtxModule *module, const uint64_t *addresses, const PtxFunction *entry, Kernel *kernel) {
    *kernel = (Kernel){module, .register_count = FIXED_REGISTERS, .narrowest_access = 4};
    Linker linker = {module, addresses, kernel, .numbers = allocate(module->symbols.count + 1, sizeof(uint32_t))};
    APPEND(&kernel->functions, (KernelFunction){entry});
    for (; linker.function < kernel->functions.count && !linker.too_large; linker.function++) link_function(&linker);
    variables_finish(&linker);
    free(linker.numbers);
    free(linker.frame.items);
    string_set_free(&linker.presets);
    return entry->is_defined && !linker.too_large;
}

void unlink_kernel(Kernel *kernel) {
    free(kernel->code.items);
    free(kernel->functions.items);
    free(kernel->variables.items);
    free(kernel->presets.items);
    free(kernel->lists.items);
}
