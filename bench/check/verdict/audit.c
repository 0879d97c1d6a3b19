#include "bench/check/verdict/audit.h"

#include <string.h>

#include "bench/user/host_run.h"
#include "bench/user/infer/seen_launch.h"

void audit_add_fault(const Audit *audit, const HostCall *call, HostFault fault) {
    fault.line = host_call_line(audit->run, audit->kernel->program, call);
    FOR_EACH (other, audit->faults)
        if (other->kind == fault.kind && other->line.line == fault.line.line && other->operand == fault.operand) return;
    APPEND(audit->faults, fault);
}

size_t audit_element_bytes(const Audit *audit, Operand operand) {
    return type_size(kernel_storage(audit->kernel, audit->call, audit->problem, operand).type);
}

size_t audit_operand_bytes(const Audit *audit, Operand operand) {
    return problem_elements(audit->problem, operand) * audit_element_bytes(audit, operand);
}

bool buffer_holds(const HostCall *buffer, uint64_t address) { return address - buffer->to < buffer->bytes; }

bool buffer_is_passed(const HostCall *call, const HostCall *buffer) {
    for (size_t i = 0; call->kind == SIM_LAUNCH && i < call->argument_count && i < MAX_ARGUMENTS; i++)
        if (buffer_holds(buffer, call->arguments[i])) return true;
    for (size_t i = 0; call->kind == SIM_LAUNCH && i < MAX_STRUCT_WORDS; i++)
        if (buffer_holds(buffer, call->struct_words[i])) return true;
    return call->kind == SIM_LIBRARY;
}

bool run_copies_anything(const HostRun *run) {
    FOR_EACH (call, &run->calls)
        if (call->kind == SIM_COPY) return true;
    return false;
}

bool run_uses_host_memory(const HostRun *run) {
    FOR_EACH (call, &run->calls)
        if (call->kind == SIM_ALLOCATE && call->memory != SIM_ON_DEVICE) return true;
    return false;
}

typedef struct {
    uint64_t begin, end;
} Extent;

typedef LIST(Extent) Extents;

static int compare_begins(const void *left, const void *right) {
    const Extent *a = left, *b = right;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

// Bytes that are copied twice count once.
static size_t bytes_covered(Extents *extents) {
    uint64_t reached = 0;
    size_t bytes = 0;
    if (extents->count) qsort(extents->items, extents->count, sizeof(Extent), compare_begins);
    FOR_EACH (extent, extents) {
        if (extent->end <= reached) continue;
        bytes += extent->end - (extent->begin > reached ? extent->begin : reached);
        reached = extent->end;
    }
    return bytes;
}

// A program may copy back less than a row just to print it. That is not the reason if the byte count is an element
// count or a pointer's size.
static bool is_sample_copy(const Audit *audit, size_t bytes) {
    const size_t element = audit_element_bytes(audit, OPERAND_OUT),
                 row = problem_row_length(audit->problem, OPERAND_OUT);
    const size_t elements = problem_elements(audit->problem, OPERAND_OUT);
    return bytes == element || (bytes < (row > 1 ? row : elements) * element && bytes % element == 0 &&
                                bytes != sizeof(void *) && bytes != row && bytes != elements);
}

typedef struct {
    size_t bytes;
    const HostCall *last; // or NULL
    bool is_excused;      // the log cannot show all that reaches the buffer, or leaves it
} Copies;

// Those of an input before the launch, or of the output after it.
static Copies find_copies(const Audit *audit, const HostCall *buffer, Operand operand) {
    const bool is_output = operand == OPERAND_OUT;
    const HostCall *begin = is_output ? audit->launch + 1 : buffer, *last = NULL;
    const HostCall *end = is_output ? audit->run->calls.items + audit->run->calls.count : audit->launch;
    Extents copied = {0};
    bool is_excused = is_output && !audit->run->is_complete;
    for (const HostCall *call = begin; call < end; call++) {
        const bool repeats = call->kind == SIM_LAUNCH && strcmp(call->kernel, audit->launch->kernel) == 0;
        const uint64_t address = is_output ? call->from : call->to;
        is_excused |= (buffer_is_passed(call, buffer) && !repeats) || (call->kind == SIM_COPY && *call->failure.text) ||
                      (call->kind == SIM_FILL && !is_output && buffer_holds(buffer, address));
        if (call->kind == SIM_COPY && buffer_holds(buffer, address))
            APPEND(&copied, (Extent){address, address + call->bytes}), last = call;
    }
    const size_t bytes = bytes_covered(&copied);
    free(copied.items);
    return (Copies){bytes, last, is_excused};
}

// An input must arrive before the launch, and the output must leave after it, unless other kernels have a part in that.
static void audit_copies(const Audit *audit, const HostCall *buffer, Operand operand, size_t needed) {
    const bool is_output = operand == OPERAND_OUT;
    const Copies copies = find_copies(audit, buffer, operand);
    const size_t bytes = copies.bytes;
    if (copies.is_excused || bytes >= needed) return;
    if (copies.last)
        audit_add_fault(audit, copies.last,
                        (HostFault){is_output && is_sample_copy(audit, bytes) ? HOST_SAMPLE_COPY : HOST_SHORT_COPY,
                                    .operand = operand, bytes, needed});
    else if (buffer->memory == SIM_ON_DEVICE &&
             (run_copies_anything(audit->run) || (buffer->kind == SIM_VARIABLE && run_uses_host_memory(audit->run))))
        audit_add_fault(audit, audit->launch, (HostFault){HOST_NO_COPY, .operand = operand});
    else if (buffer->memory == SIM_ON_DEVICE && !is_output)
        audit_add_fault(audit, audit->launch, (HostFault){HOST_NO_COPIES, .operand = OPERAND_COUNT});
}

size_t audit_output_parts(const Audit *audit) {
    const unsigned *grid = audit->launch->grid;
    return audit->call->has_partial_sums ? (size_t)grid[0] * grid[1] * grid[2] : 1;
}

static size_t needed_bytes(const Audit *audit, Operand operand) {
    return audit_operand_bytes(audit, operand) * (operand == OPERAND_OUT ? audit_output_parts(audit) : 1);
}

const HostCall *audit_next_pass(const Audit *audit) {
    const UserKernel *kernel = audit->kernel;
    if (!kernel->function->is_global || (operation_is_reduction(kernel->op) && audit_output_parts(audit) == 1))
        return NULL;
    const HostCall *next = seen_launch_next_pass(kernel, audit->launch, audit->call);
    const HostCall *buffer = seen_launch_buffer(kernel, audit->launch, audit->call, OPERAND_OUT);
    return next && buffer && find_copies(audit, buffer, OPERAND_OUT).bytes < needed_bytes(audit, OPERAND_OUT) ? next
                                                                                                              : NULL;
}

void audit_buffer(const Audit *audit, const HostCall *buffer, Operand operand) {
    const size_t needed = needed_bytes(audit, operand);
    if (buffer->bytes < needed) {
        audit_add_fault(audit, buffer, (HostFault){HOST_SMALL_BUFFER, .operand = operand, buffer->bytes, needed});
        return;
    }
    if (operand == OPERAND_OUT && audit->kernel->function->is_global &&
        call_is_in_place(audit->kernel->op, audit->call))
        audit_copies(audit, buffer, OPERAND_SECOND, needed);
    if (operand != OPERAND_OUT || (buffer->memory == SIM_ON_DEVICE && !audit_next_pass(audit)))
        audit_copies(audit, buffer, operand, needed);
    FOR_EACH (call, &audit->run->calls)
        if (operand == OPERAND_OUT && call->kind == SIM_TOUCH && call->memory == SIM_MANAGED && call > audit->launch &&
            buffer_holds(buffer, call->to))
            audit_add_fault(audit, call, (HostFault){HOST_EARLY_READ, .operand = operand});
}

void audit_variable(const Audit *audit, size_t slot, bool knows_size) {
    const UserKernel *kernel = audit->kernel;
    const Operand operand = role_operand(kernel->op, audit->call->roles[slot].text);
    const HostCall *variable = host_calls_variable(audit->run, token_string(kernel->places.items[slot].name).text);
    if (operand == OPERAND_COUNT || !variable) return;
    for (const HostCall *call = variable; call < audit->launch && !variable->is_constant; call++)
        if (call->kind == SIM_LAUNCH && strcmp(call->kernel, audit->launch->kernel) != 0) return;
    const size_t needed = knows_size ? audit_operand_bytes(audit, operand) : 1;
    audit_copies(audit, variable, operand, needed < variable->bytes ? needed : variable->bytes);
}

void audit_total(const Audit *audit) {
    const HostCall *total = seen_launch_buffer(audit->kernel, audit->launch, audit->call, OPERAND_OUT),
                   *last = audit->launch;
    if (!total || total->memory != SIM_ON_DEVICE || !audit->run->is_complete || !run_copies_anything(audit->run))
        return;
    FOR_EACH (call, &audit->run->calls)
        if (call > last && call->kind == SIM_LAUNCH && buffer_is_passed(call, total)) last = call;
    size_t bytes = 0;
    const HostCall *setter = NULL;
    for (const HostCall *call = total; call < last; call++) {
        if (buffer_is_passed(call, total) && strcmp(call->kernel, audit->launch->kernel) != 0) return;
        if ((call->kind == SIM_COPY || call->kind == SIM_FILL) && buffer_holds(total, call->to))
            bytes += call->bytes, setter = call;
    }
    const size_t needed = needed_bytes(audit, OPERAND_OUT);
    if (bytes < needed)
        audit_add_fault(audit, setter ? setter : audit->launch,
                        (HostFault){HOST_NOT_ZEROED, .operand = OPERAND_OUT, bytes, needed});
}

void audit_calls(const Audit *audit) {
    const HostCall *end = audit->run->calls.items + audit->run->calls.count;
    bool has_clock = false;
    for (const HostCall *call = audit->run->calls.items; call < end && audit->faults->count < MAX_FINDINGS; call++) {
        const HostCall *buffer = host_calls_allocation(audit->run, call, call->to);
        if (!buffer) buffer = host_calls_allocation(audit->run, call, call->from);
        if (call->kind == SIM_COPY && *call->failure.text)
            audit_add_fault(audit, call,
                            (HostFault){HOST_FAILED_COPY, .operand = OPERAND_COUNT, call->bytes,
                                        buffer ? buffer->bytes : 0, call->failure});
        if (call->kind == SIM_TOUCH && call->memory == SIM_ON_DEVICE)
            audit_add_fault(audit, call, (HostFault){HOST_TOUCH, .operand = OPERAND_COUNT});
        if (call->kind == SIM_CLOCK && has_clock && call[-1].kind == SIM_LAUNCH &&
            strcmp(call[-1].kernel, audit->launch->kernel) == 0)
            audit_add_fault(audit, call, (HostFault){HOST_EARLY_CLOCK, .operand = OPERAND_COUNT});
        has_clock |= call->kind == SIM_CLOCK;
    }
}
