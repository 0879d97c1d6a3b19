#include "bench/check/verdict/later_launches.h"

#include <string.h>

#include "bench/check/verdict/trial.h"
#include "bench/user/infer/seen_launch.h"

bool audit_last_launch(EntryPoint *entry, HostFaults *faults, Error *error) {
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
    audit_add_fault(&(Audit){kernel, run, .faults = faults}, last,
                    (HostFault){HOST_LATER_LAUNCH, .operand = OPERAND_COUNT});
    return true;
}

// Whether the host has put anything in the buffer, which may pad the partial sums with zeros.
static bool is_written_by_host(const Audit *audit, const HostCall *buffer) {
    for (const HostCall *call = buffer; call < audit->launch; call++)
        if ((call->kind == SIM_COPY || call->kind == SIM_FILL) && buffer_holds(buffer, call->to)) return true;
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
    const size_t taken = audit->problem.shape.n, parts = audit_output_parts(before);
    bool suits = taken == parts ||
                 (is_written_by_host(audit, input) && input->bytes >= audit_operand_bytes(audit, OPERAND_FIRST));
    RunResult run;
    if (taken < parts && !has_spare_blocks(kernel, before, taken, &suits, error)) return false;
    if (!suits) {
        audit_add_fault(audit, audit->launch, (HostFault){HOST_PASS_SIZE, .operand = OPERAND_COUNT, taken, parts});
        return true;
    }
    if (!repeat_launch(kernel, audit, *audit->call, &run, error)) return false;
    if (run.ending != RUN_TOO_LARGE && !run_passes(&run))
        audit_add_fault(audit, audit->launch, (HostFault){HOST_LATER_PASS, .operand = OPERAND_COUNT, taken});
    return true;
}

// One partial sum is no sample of the total. It is all of it only if the other blocks have nothing to add.
static bool audit_first_part(UserKernel *kernel, const Audit *audit, Error *error) {
    Call first_only = *audit->call;
    first_only.has_partial_sums = false;
    FOR_EACH (fault, audit->faults) {
        RunResult run;
        if (fault->kind != HOST_SAMPLE_COPY || fault->bytes != audit_element_bytes(audit, OPERAND_OUT)) continue;
        if (!repeat_launch(kernel, audit, first_only, &run, error)) return false;
        if (run.ending == RUN_RETURNED && !run.seen.right_when_zeroed) fault->kind = HOST_SHORT_COPY;
    }
    return true;
}

bool audit_passes(UserKernel *kernel, Audit audit, Error *error) {
    const bool sums = audit.call->has_partial_sums;
    for (const HostCall *next; !host_faults_have_error(audit.faults) && (next = audit_next_pass(&audit));) {
        const Audit before = audit;
        const HostCall *output = seen_launch_buffer(kernel, next, audit.call, OPERAND_OUT);
        audit.launch = next;
        audit.problem.shape = seen_launch_size(kernel, next, audit.call);
        if (!audit.problem.shape.n || !output) return true;
        if (sums && !audit_later_sum(kernel, &before, &audit, error)) return false;
        audit_buffer(&audit, output, OPERAND_OUT);
        if (sums && audit_output_parts(&audit) >= audit_output_parts(&before)) break;
    }
    return !sums || audit_first_part(kernel, &audit, error);
}
