#include "bench/check/verdict/host_code.h"

#include <string.h>

#include "bench/check/verdict/later_launches.h"
#include "bench/check/verdict/trial.h"
#include "bench/user/host_run.h"
#include "bench/user/infer/seen_launch.h"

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
    audit_add_fault(audit, audit->launch,
                    (HostFault){HOST_WRONG_SIZES, .operand = OPERAND_COUNT, .passed = passed, held});
    return false;
}

// Numba does the copying, and arrays carry their own sizes.
static void audit_script(const Audit *audit, bool adds_to_total) {
    const UserKernel *kernel = audit->kernel;
    FOR_EACH (found, &kernel->program->script_findings)
        if (script_finding_is_fault(found->kind) && strcmp(found->kernel.text, kernel_name(kernel).text) == 0)
            APPEND(audit->faults, (HostFault){HOST_SCRIPT, .operand = OPERAND_COUNT, .finding = found});
    if (!adds_to_total || !audit->launch || *audit->run->trouble.text) return;
    const HostCall *total = seen_launch_buffer(kernel, audit->launch, audit->call, OPERAND_OUT);
    if (total && total->is_unset)
        audit_add_fault(audit, audit->launch, (HostFault){HOST_NOT_ZEROED, .operand = OPERAND_OUT});
}

static bool audit_main(EntryPoint *entry, bool adds_to_total, HostFaults *faults, Error *error) {
    UserKernel *kernel = &entry->kernel;
    const Call *call = &entry->inferred.call;
    Audit audit = {kernel, &kernel->program->main_run, .launch = host_calls_launch(kernel), faults, call};
    if (program_is_script(kernel->program)) return audit_script(&audit, adds_to_total), true;
    if (!audit.launch) return true;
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
            (run_copies_anything(audit.run) || (audit.launch->host_arguments >> i & 1)))
            audit_add_fault(&audit, audit.launch,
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
            is_operand |= on_host - audit->run->operands[operand] < audit_operand_bytes(audit, operand);
        if (!is_operand) return true;
    }
    return false;
}

// The buffer that a function copies an operand to or from, or NULL.
static const HostCall *buffer_of(const Audit *audit, Operand operand) {
    const HostCall own = {.to = audit->run->operands[operand], .bytes = audit_operand_bytes(audit, operand)};
    FOR_EACH (call, &audit->run->calls)
        if (call->kind == SIM_COPY && buffer_holds(&own, operand == OPERAND_OUT ? call->to : call->from))
            return host_calls_allocation(audit->run, call, operand == OPERAND_OUT ? call->from : call->to);
    return NULL;
}

static void audit_function(Audit *audit) {
    FOR_EACH (call, &audit->run->calls)
        if (!audit->launch && (call->kind == SIM_LAUNCH || call->kind == SIM_LIBRARY)) audit->launch = call;
    if (!audit->launch) audit->launch = audit->run->calls.items + audit->run->calls.count - 1;
    const bool uses_managed = run_uses_host_memory(audit->run);
    bool copy_failed = false;
    FOR_EACH (call, &audit->run->calls) copy_failed |= call->kind == SIM_COPY && *call->failure.text;
    for (Operand operand = 0; operand < OPERAND_COUNT && audit->kernel->host_pointers; operand++) {
        const HostCall *buffer = buffer_of(audit, operand), own = {.to = audit->run->operands[operand], .bytes = 1};
        if (!own.to || (operand == OPERAND_SECOND && call_is_in_place(audit->problem.op, audit->call))) continue;
        if (audit->launch->kind == SIM_LAUNCH && buffer_is_passed(audit->launch, &own))
            audit_add_fault(audit, audit->launch,
                            (HostFault){HOST_POINTER, .operand = operand,
                                        .text = short_text("%s", operation(audit->problem.op)->operands[operand])});
        else if (buffer)
            audit_buffer(audit, buffer, operand);
        else if (!uses_managed && !copy_failed && audit->run->is_complete && !copies_elsewhere(audit))
            audit_add_fault(audit, audit->launch, (HostFault){HOST_NO_COPY, .operand = operand});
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
