#include "bench/check/verdict/host_code.h"

#include <string.h>

#include "bench/check/verdict/trial.h"
#include "bench/user/host_run.h"
#include "bench/user/infer/seen_launch.h"

typedef struct {
    const UserKernel *kernel;
    const HostRun *run;
    Problem problem;
    const HostCall *launch;
    HostFaults *faults;
    const Call *call;
} Audit;

static void add_fault(const Audit *audit, const HostCall *call, HostFault fault) {
    fault.line = host_call_line(audit->run, audit->kernel->program, call);
    FOR_EACH (other, audit->faults)
        if (other->kind == fault.kind && other->line.line == fault.line.line && other->operand == fault.operand) return;
    APPEND(audit->faults, fault);
}

// An operand may be of a wider type than the problem's.
static size_t element_bytes(const Audit *audit, Operand operand) {
    return type_size(kernel_storage(audit->kernel, audit->call, audit->problem, operand).type);
}

static size_t operand_bytes(const Audit *audit, Operand operand) {
    return problem_elements(audit->problem, operand) * element_bytes(audit, operand);
}

static bool holds(const HostCall *buffer, uint64_t address) { return address - buffer->to < buffer->bytes; }

static bool is_passed(const HostCall *call, const HostCall *buffer) {
    for (size_t i = 0; call->kind == SIM_LAUNCH && i < call->argument_count && i < MAX_ARGUMENTS; i++)
        if (holds(buffer, call->arguments[i])) return true;
    for (size_t i = 0; call->kind == SIM_LAUNCH && i < MAX_STRUCT_WORDS; i++)
        if (holds(buffer, call->struct_words[i])) return true;
    return call->kind == SIM_LIBRARY;
}

static bool copies_anything(const HostRun *run) {
    FOR_EACH (call, &run->calls)
        if (call->kind == SIM_COPY) return true;
    return false;
}

static bool uses_host_memory(const HostRun *run) {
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
    const size_t element = element_bytes(audit, OPERAND_OUT), row = problem_row_length(audit->problem, OPERAND_OUT);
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
        is_excused |= (is_passed(call, buffer) && !repeats) || (call->kind == SIM_COPY && *call->failure.text) ||
                      (call->kind == SIM_FILL && !is_output && holds(buffer, address));
        if (call->kind == SIM_COPY && holds(buffer, address))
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
        add_fault(audit, copies.last,
                  (HostFault){is_output && is_sample_copy(audit, bytes) ? HOST_SAMPLE_COPY : HOST_SHORT_COPY,
                              .operand = operand, bytes, needed});
    else if (buffer->memory == SIM_ON_DEVICE &&
             (copies_anything(audit->run) || (buffer->kind == SIM_VARIABLE && uses_host_memory(audit->run))))
        add_fault(audit, audit->launch, (HostFault){HOST_NO_COPY, .operand = operand});
    else if (buffer->memory == SIM_ON_DEVICE && !is_output)
        add_fault(audit, audit->launch, (HostFault){HOST_NO_COPIES, .operand = OPERAND_COUNT});
}

// How many partial sums the launch leaves, or else 1.
static size_t output_parts(const Audit *audit) {
    const unsigned *grid = audit->launch->grid;
    return audit->call->has_partial_sums ? (size_t)grid[0] * grid[1] * grid[2] : 1;
}

static size_t needed_bytes(const Audit *audit, Operand operand) {
    return operand_bytes(audit, operand) * (operand == OPERAND_OUT ? output_parts(audit) : 1);
}

// The launch through which the output leaves, if it is not itself copied back; or NULL.
static const HostCall *next_pass(const Audit *audit) {
    const UserKernel *kernel = audit->kernel;
    if (!kernel->function->is_global || (operation_is_reduction(kernel->op) && output_parts(audit) == 1)) return NULL;
    const HostCall *next = seen_launch_next_pass(kernel, audit->launch, audit->call);
    const HostCall *buffer = seen_launch_buffer(kernel, audit->launch, audit->call, OPERAND_OUT);
    return next && buffer && find_copies(audit, buffer, OPERAND_OUT).bytes < needed_bytes(audit, OPERAND_OUT) ? next
                                                                                                              : NULL;
}

static void audit_buffer(const Audit *audit, const HostCall *buffer, Operand operand) {
    const size_t needed = needed_bytes(audit, operand);
    if (buffer->bytes < needed) {
        add_fault(audit, buffer, (HostFault){HOST_SMALL_BUFFER, .operand = operand, buffer->bytes, needed});
        return;
    }
    if (operand == OPERAND_OUT && audit->kernel->function->is_global &&
        call_is_in_place(audit->kernel->op, audit->call))
        audit_copies(audit, buffer, OPERAND_SECOND, needed);
    if (operand != OPERAND_OUT || (buffer->memory == SIM_ON_DEVICE && !next_pass(audit)))
        audit_copies(audit, buffer, operand, needed);
    FOR_EACH (call, &audit->run->calls)
        if (operand == OPERAND_OUT && call->kind == SIM_TOUCH && call->memory == SIM_MANAGED && call > audit->launch &&
            holds(buffer, call->to))
            add_fault(audit, call, (HostFault){HOST_EARLY_READ, .operand = operand});
}

// An input that is in a variable. Another kernel may fill a __device__ one by its name, which the log does not show.
static void audit_variable(const Audit *audit, size_t slot, bool knows_size) {
    const UserKernel *kernel = audit->kernel;
    const Operand operand = role_operand(kernel->op, audit->call->roles[slot].text);
    const HostCall *variable = host_calls_variable(audit->run, token_string(kernel->places.items[slot].name).text);
    if (operand == OPERAND_COUNT || !variable) return;
    for (const HostCall *call = variable; call < audit->launch && !variable->is_constant; call++)
        if (call->kind == SIM_LAUNCH && strcmp(call->kernel, audit->launch->kernel) != 0) return;
    const size_t needed = knows_size ? operand_bytes(audit, operand) : 1;
    audit_copies(audit, variable, operand, needed < variable->bytes ? needed : variable->bytes);
}

// A total that is added to must be set first. Earlier launches may only warm up, so the last one decides. The host's
// own stores to managed memory are not seen.
static void audit_total(const Audit *audit) {
    const HostCall *total = seen_launch_buffer(audit->kernel, audit->launch, audit->call, OPERAND_OUT),
                   *last = audit->launch;
    if (!total || total->memory != SIM_ON_DEVICE || !audit->run->is_complete || !copies_anything(audit->run)) return;
    FOR_EACH (call, &audit->run->calls)
        if (call > last && call->kind == SIM_LAUNCH && is_passed(call, total)) last = call;
    size_t bytes = 0;
    const HostCall *setter = NULL;
    for (const HostCall *call = total; call < last; call++) {
        if (is_passed(call, total) && strcmp(call->kernel, audit->launch->kernel) != 0) return;
        if ((call->kind == SIM_COPY || call->kind == SIM_FILL) && holds(total, call->to))
            bytes += call->bytes, setter = call;
    }
    const size_t needed = needed_bytes(audit, OPERAND_OUT);
    if (bytes < needed)
        add_fault(audit, setter ? setter : audit->launch,
                  (HostFault){HOST_NOT_ZEROED, .operand = OPERAND_OUT, bytes, needed});
}

// These need no knowledge of the operands.
static void audit_calls(const Audit *audit) {
    const HostCall *end = audit->run->calls.items + audit->run->calls.count;
    bool has_clock = false;
    for (const HostCall *call = audit->run->calls.items; call < end && audit->faults->count < MAX_FINDINGS; call++) {
        const HostCall *buffer = host_calls_allocation(audit->run, call, call->to);
        if (!buffer) buffer = host_calls_allocation(audit->run, call, call->from);
        if (call->kind == SIM_COPY && *call->failure.text)
            add_fault(audit, call,
                      (HostFault){HOST_FAILED_COPY, .operand = OPERAND_COUNT, call->bytes, buffer ? buffer->bytes : 0,
                                  call->failure});
        if (call->kind == SIM_TOUCH && call->memory == SIM_ON_DEVICE)
            add_fault(audit, call, (HostFault){HOST_TOUCH, .operand = OPERAND_COUNT});
        if (call->kind == SIM_CLOCK && has_clock && call[-1].kind == SIM_LAUNCH &&
            strcmp(call[-1].kernel, audit->launch->kernel) == 0)
            add_fault(audit, call, (HostFault){HOST_EARLY_CLOCK, .operand = OPERAND_COUNT});
        has_clock |= call->kind == SIM_CLOCK;
    }
}

// Tests whether the grid and the block are exchanged. That is likely if the grid is constant and as large as a usual
// block.
static bool audit_shape(EntryPoint *entry, const Case *failure, HostFaults *faults, Error *error) {
    UserKernel *kernel = &entry->kernel;
    Call call = case_call(entry, failure), exchanged = call;
    GemmlabShape shape;
    memcpy(exchanged.launch.grid, call.launch.block, sizeof call.launch.grid);
    memcpy(exchanged.launch.block, call.launch.grid, sizeof call.launch.grid);
    if (!inferred_uses_own(kernel, &entry->inferred, failure->shape, failure->block) ||
        launches_block_follows_size(&exchanged.launch) ||
        !call_shape(&call, kernel_problem(kernel, failure->shape), &shape) ||
        (double)shape.grid[0] * shape.grid[1] < 32 || !case_fails(failure))
        return true;
    bool passes = false;
    if (!call_passes(kernel, &exchanged, failure->shape, &passes, error)) return false;
    if (passes) APPEND(faults, (HostFault){HOST_EXCHANGED, kernel_launch_line(kernel), OPERAND_COUNT});
    return true;
}

// Buffers that fit another size exactly are taken to be right, unless their bytes were counted as elements.
static bool audit_sizes(const Audit *audit) {
    const Shape passed = audit->problem.shape, held = seen_launch_buffer_size(audit->kernel, audit->call);
    const Problem has = kernel_problem(audit->kernel, held);
    bool overruns = false, counts_elements = false;
    for (Operand operand = 0; held.n && operand < OPERAND_COUNT; operand++) {
        overruns |= problem_elements(audit->problem, operand) > problem_elements(has, operand);
        counts_elements |= problem_elements(audit->problem, operand) == problem_operand_bytes(has, operand);
    }
    const bool is_reordered = passed.m * passed.n * (passed.k + !passed.k) == held.m * held.n * (held.k + !held.k);
    if (!overruns || counts_elements || audit->call->fixed.n || !(is_reordered || shape_is_square(held))) return true;
    add_fault(audit, audit->launch, (HostFault){HOST_WRONG_SIZES, .operand = OPERAND_COUNT, .passed = passed, held});
    return false;
}

// The launch that is judged is the largest. A later one on the same arguments is the one whose output is kept.
static bool audit_last_launch(EntryPoint *entry, HostFaults *faults, Error *error) {
    UserKernel *kernel = &entry->kernel;
    const HostRun *run = &kernel->program->main_run;
    const HostCall *judged = host_calls_launch(kernel), *last = judged;
    if (!judged || entry->inferred.own.scope == OWN_NONE) return true;
    for (const HostCall *call = judged; call < run->calls.items + run->calls.count; call++)
        if (call->kind == SIM_LAUNCH && strcmp(call->kernel, judged->kernel) == 0 &&
            memcmp(call->arguments, judged->arguments, sizeof call->arguments) == 0)
            last = call;
    if (!memcmp(last->grid, judged->grid, sizeof last->grid) && !memcmp(last->block, judged->block, sizeof last->block))
        return true;
    Call call = entry->inferred.call;
    const Shape size = seen_launch_size(kernel, last, &call);
    RunResult result = {RUN_TOO_LARGE};
    call.launch = seen_launch_shape(last);
    if (size.n && !kernel_examine(kernel, &call, size, LEVEL_QUICK, &result, error)) return false;
    if (result.ending == RUN_TOO_LARGE || run_passes(&result)) return true;
    add_fault(&(Audit){kernel, run, .faults = faults}, last, (HostFault){HOST_LATER_LAUNCH, .operand = OPERAND_COUNT});
    return true;
}

// Whether the host has put anything in the buffer, which may pad the partial sums with zeros.
static bool is_written_by_host(const Audit *audit, const HostCall *buffer) {
    for (const HostCall *call = buffer; call < audit->launch; call++)
        if ((call->kind == SIM_COPY || call->kind == SIM_FILL) && holds(buffer, call->to)) return true;
    return buffer->memory != SIM_ON_DEVICE;
}

// Runs the kernel as the audited launch does.
static bool repeat_launch(UserKernel *kernel, const Audit *audit, Call call, RunResult *run, Error *error) {
    *run = (RunResult){RUN_TOO_LARGE};
    call.launch = seen_launch_shape(audit->launch);
    return kernel_examine(kernel, &call, audit->problem.shape, LEVEL_QUICK, run, error);
}

// Whether the launch's first blocks sum all of its input, so that the others leave zeros.
static bool has_spare_blocks(UserKernel *kernel, const Audit *audit, size_t first, bool *has, Error *error) {
    Call call = *audit->call;
    call.launch = seen_launch_shape(audit->launch);
    call.launch.grid[0] = stringf("%zu", first);
    *has = false;
    return kernel->traits.grid_size || kernel->traits.block_y ||
           call_passes(kernel, &call, audit->problem.shape, has, error);
}

// A later pass of a sum must take all that the one before it left, and add that up.
static bool audit_later_sum(UserKernel *kernel, const Audit *before, const Audit *audit, Error *error) {
    const HostCall *input = seen_launch_buffer(kernel, audit->launch, audit->call, OPERAND_FIRST);
    const size_t taken = audit->problem.shape.n, parts = output_parts(before);
    bool suits =
        taken == parts || (is_written_by_host(audit, input) && input->bytes >= operand_bytes(audit, OPERAND_FIRST));
    RunResult run;
    if (taken < parts && !has_spare_blocks(kernel, before, taken, &suits, error)) return false;
    if (!suits) {
        add_fault(audit, audit->launch, (HostFault){HOST_PASS_SIZE, .operand = OPERAND_COUNT, taken, parts});
        return true;
    }
    if (!repeat_launch(kernel, audit, *audit->call, &run, error)) return false;
    if (run.ending != RUN_TOO_LARGE && !run_passes(&run))
        add_fault(audit, audit->launch, (HostFault){HOST_LATER_PASS, .operand = OPERAND_COUNT, taken});
    return true;
}

// One partial sum is no sample of the total. It is all of it only if the other blocks have nothing to add.
static bool audit_first_part(UserKernel *kernel, const Audit *audit, Error *error) {
    Call first_only = *audit->call;
    first_only.has_partial_sums = false;
    FOR_EACH (fault, audit->faults) {
        RunResult run;
        if (fault->kind != HOST_SAMPLE_COPY || fault->bytes != element_bytes(audit, OPERAND_OUT)) continue;
        if (!repeat_launch(kernel, audit, first_only, &run, error)) return false;
        if (run.ending == RUN_RETURNED && !run.seen.right_when_zeroed) fault->kind = HOST_SHORT_COPY;
    }
    return true;
}

// Follows the output through each launch of the kernel that takes it as an input.
static bool audit_passes(UserKernel *kernel, Audit audit, Error *error) {
    const bool sums = audit.call->has_partial_sums;
    for (const HostCall *next; !host_faults_have_error(audit.faults) && (next = next_pass(&audit));) {
        const Audit before = audit;
        const HostCall *output = seen_launch_buffer(kernel, next, audit.call, OPERAND_OUT);
        audit.launch = next;
        audit.problem.shape = seen_launch_size(kernel, next, audit.call);
        if (!audit.problem.shape.n || !output) return true;
        if (sums && !audit_later_sum(kernel, &before, &audit, error)) return false;
        audit_buffer(&audit, output, OPERAND_OUT);
        if (sums && output_parts(&audit) >= output_parts(&before)) break;
    }
    return !sums || audit_first_part(kernel, &audit, error);
}

// Numba does the copying, and arrays carry their own sizes.
static void audit_script(const UserKernel *kernel, HostFaults *faults) {
    FOR_EACH (found, &kernel->program->script_findings)
        if (script_finding_is_fault(found->kind) && strcmp(found->kernel.text, kernel_name(kernel).text) == 0)
            APPEND(faults, (HostFault){HOST_SCRIPT, .operand = OPERAND_COUNT, .finding = found});
}

static bool audit_main(EntryPoint *entry, bool adds_to_total, HostFaults *faults, Error *error) {
    UserKernel *kernel = &entry->kernel;
    const Call *call = &entry->inferred.call;
    Audit audit = {kernel, &kernel->program->main_run, .launch = host_calls_launch(kernel), faults, call};
    audit_script(kernel, faults);
    if (!audit.launch || program_is_script(kernel->program)) return true;
    audit.problem = kernel_problem(kernel, seen_launch_size(kernel, audit.launch, call));
    // A kernel that is told one size may take the others from its grid.
    const bool knows_size =
        audit.problem.shape.n && entry->inferred.own.scope != OWN_NONE && entry->inferred.score.grade == GRADE_PASSED;
    if (knows_size && !audit_sizes(&audit)) return true;
    for (size_t i = 0; i < kernel->parameters; i++) {
        const Operand operand = role_operand(kernel->op, call->roles[i].text);
        uint64_t address = 0;
        if (operand == OPERAND_COUNT || kernel->signature.slots[i].kind != GEMMLAB_POINTER ||
            !seen_launch_value(kernel, audit.launch, i, &address))
            continue;
        const HostCall *buffer = host_calls_allocation(audit.run, audit.launch, address);
        if (buffer && knows_size) audit_buffer(&audit, buffer, operand);
        if (!buffer && address < SIM_DEVICE_BASE &&
            (copies_anything(audit.run) || (audit.launch->host_arguments >> i & 1)))
            add_fault(&audit, audit.launch,
                      (HostFault){address ? HOST_POINTER : HOST_NULL, .operand = operand,
                                  .text = short_text("%.60s", kernel->names[i].text)});
    }
    for (size_t i = kernel->parameters; i < kernel->slots; i++)
        if (kernel->places.items[i].kind == SLOT_DEVICE) audit_variable(&audit, i, knows_size);
    if (adds_to_total) audit_total(&audit);
    audit_calls(&audit);
    return !knows_size || audit_passes(kernel, audit, error);
}

// Whether a function copies to or from host memory of its own, through which an operand may pass.
static bool copies_elsewhere(const Audit *audit) {
    FOR_EACH (call, &audit->run->calls) {
        const uint64_t on_host = call->memory == SIM_ON_DEVICE ? call->from : call->to;
        bool is_operand = call->kind != SIM_COPY;
        for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
            is_operand |= on_host - audit->run->operands[operand] < operand_bytes(audit, operand);
        if (!is_operand) return true;
    }
    return false;
}

// The buffer that a function copies an operand to or from, or NULL.
static const HostCall *buffer_of(const Audit *audit, Operand operand) {
    const HostCall own = {.to = audit->run->operands[operand], .bytes = operand_bytes(audit, operand)};
    FOR_EACH (call, &audit->run->calls)
        if (call->kind == SIM_COPY && holds(&own, operand == OPERAND_OUT ? call->to : call->from))
            return host_calls_allocation(audit->run, call, operand == OPERAND_OUT ? call->from : call->to);
    return NULL;
}

static void audit_function(Audit *audit) {
    FOR_EACH (call, &audit->run->calls)
        if (!audit->launch && (call->kind == SIM_LAUNCH || call->kind == SIM_LIBRARY)) audit->launch = call;
    if (!audit->launch) audit->launch = audit->run->calls.items + audit->run->calls.count - 1;
    const bool uses_managed = uses_host_memory(audit->run);
    bool copy_failed = false;
    FOR_EACH (call, &audit->run->calls) copy_failed |= call->kind == SIM_COPY && *call->failure.text;
    for (Operand operand = 0; operand < OPERAND_COUNT && audit->kernel->host_pointers; operand++) {
        const HostCall *buffer = buffer_of(audit, operand), own = {.to = audit->run->operands[operand], .bytes = 1};
        if (!own.to || (operand == OPERAND_SECOND && call_is_in_place(audit->problem.op, audit->call))) continue;
        if (audit->launch->kind == SIM_LAUNCH && is_passed(audit->launch, &own))
            add_fault(audit, audit->launch,
                      (HostFault){HOST_POINTER, .operand = operand,
                                  .text = short_text("%s", operation(audit->problem.op)->operands[operand])});
        else if (buffer)
            audit_buffer(audit, buffer, operand);
        else if (!uses_managed && !copy_failed && audit->run->is_complete && !copies_elsewhere(audit))
            add_fault(audit, audit->launch, (HostFault){HOST_NO_COPY, .operand = operand});
    }
    audit_calls(audit);
}

bool host_faults_find(EntryPoint *entry, const Case *failure, bool adds_to_total, HostFaults *faults, Error *error) {
    UserKernel *kernel = &entry->kernel;
    if (kernel->function->is_global) {
        if (!audit_main(entry, adds_to_total, faults, error)) return false;
        return failure ? audit_shape(entry, failure, faults, error) : audit_last_launch(entry, faults, error);
    }
    if (!failure || !case_fails(failure)) return true;
    const Call call = case_call(entry, failure);
    HostRun run;
    const bool ok = host_run_function(kernel, &call, failure->shape, &run, error);
    if (ok && run.calls.count)
        audit_function(&(Audit){kernel, &run, kernel_problem(kernel, failure->shape), .faults = faults, &call});
    host_run_free(&run);
    return ok;
}

bool host_faults_have_error(const HostFaults *faults) {
    FOR_EACH (fault, faults)
        if (fault->kind < HOST_EARLY_CLOCK) return true;
    return false;
}

bool host_faults_blame_launch(const HostFaults *faults) {
    FOR_EACH (fault, faults)
        if (fault->kind == HOST_EXCHANGED || fault->kind == HOST_WRONG_SIZES) return true;
    return false;
}
