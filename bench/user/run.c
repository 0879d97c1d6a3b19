#include "bench/user/run.h"

#include <fnmatch.h>
#include <string.h>

#include "bench/user/modules.h"
#include "bench/user/storage.h"

// It is fixed, so that a verdict does not depend on the machine.
enum { EXAMINED_THREADS = 4 };

static bool bind_argument(const UserKernel *kernel, const Call *call, Problem problem, size_t slot,
                          Invocation *invocation) {
    const char *role = call->roles[slot].text;
    const GemmlabSlot type = kernel->signature.slots[slot];
    const Operand operand = role_storage_operand(kernel->op, role);
    Argument *argument = &invocation->arguments[slot];
    if (operand == OPERAND_COUNT) {
        *argument = (Argument){*role ? ARGUMENT_NUMBER : ARGUMENT_NONE, operand};
        return !*role || type.kind == GEMMLAB_HANDLE || call_value(call, role, problem, &argument->number);
    }
    *argument = (Argument){type.kind == GEMMLAB_ROWS ? ARGUMENT_ROWS : ARGUMENT_OPERAND, operand,
                           .is_start = role_is_start(kernel->op, role)};
    *(argument->is_start ? &invocation->start : &invocation->storage[operand]) =
        storage_for(call, problem, operand, type);
    // Where beta is 0 the starting value must not matter. Without a beta, it is added as it is.
    if (argument->is_start && roles_mention(call, "beta")) invocation->start_value = 3;
    return true;
}

bool kernel_request(UserKernel *kernel, const Call *call, Shape shape, int gpu, Request *request, Error *error) {
    Program *program = kernel->program;
    const Problem problem = kernel_problem(kernel, shape);
    request->point = kernel->on_gpu ? (Point){KIND_POINT, DEVICE_GPU, gpu, .cache = CACHE_COLD}
                                    : (Point){KIND_POINT, DEVICE_CPU, .threads = program->context->host.cores};
    request->point.problem = problem;
    Invocation *invocation = &request->invocation;
    *invocation =
        (Invocation){.is_kernel = kernel->function->is_global,
                     .host_pointers = kernel->host_pointers,
                     .is_simulated = kernel_is_simulated(kernel),
                     .large_shared = source_contains(&program->source, "cudaFuncAttributeMaxDynamicSharedMemorySize")};
    invocation->exchanges_grid = call->exchanges_grid;
    bool ok = !invocation->is_kernel || call_shape(call, problem, &invocation->shape);
    for (size_t i = 0; ok && i < kernel->slots; i++) ok = bind_argument(kernel, call, problem, i, invocation);
    invocation->is_in_place = call_is_in_place(kernel->op, call);
    if (invocation->is_in_place) invocation->storage[OPERAND_SECOND] = invocation->storage[OPERAND_OUT];
    if (!ok)
        return fail(error, EXIT_USAGE,
                    "the launch or an argument divides by zero at size %s: correct it, or give --size",
                    operation_size_text(kernel->op, shape).text);

    const int capability = program->options.capability ? program->context->survey.gpus[gpu].card.capability : 0;
    char *messages = NULL;
    ok = modules_find(kernel, call, problem, capability, request, &messages, error);
    if (messages) free(program->messages), program->messages = messages;
    return ok;
}

static RunEnd ending_of(const SimReport *report) {
    static const RunEnd by_fault[] = {[SIM_NO_FAULT] = RUN_RETURNED,  [SIM_BAD_ADDRESS] = RUN_BAD_ADDRESS,
                                      [SIM_MISALIGNED] = RUN_CRASHED, [SIM_ASSERTION] = RUN_CRASHED,
                                      [SIM_TRAP] = RUN_CRASHED,       [SIM_HANG] = RUN_TIMED_OUT};
    return report->too_large ? RUN_TOO_LARGE : by_fault[report->fault];
}

// Other work on the machine may delay a launch, so the first timeout is retried with the other jobs paused.
static RequestStatus ask_with_retry(CheckContext *context, const Request *request, Reply *reply) {
    RequestStatus status = context_ask(context, request, reply);
    if (status != REQUEST_TIMED_OUT || context->has_hung || request->invocation.is_simulated) return status;
    context_take_turn(context, true);
    status = context_ask(context, request, reply);
    context_take_turn(context, false);
    context->has_hung = status == REQUEST_TIMED_OUT;
    return status;
}

bool kernel_examine_as(UserKernel *kernel, const Call *call, Shape shape, Request *request, RunResult *run,
                       Error *error) {
    for (size_t i = 0; call->fixed.n && i < kernel->constants.count; i++)
        if (kernel->constants.items[i] > request->largest_side) request->largest_side = kernel->constants.items[i];
    request->kind = REQUEST_EXAMINE;
    request->language = error->language;
    Reply reply;
    if (!kernel_request(kernel, call, shape, kernel->context->gpu, request, error)) return false;
    if (!kernel->on_gpu) request->point.threads = kernel->one_thread ? 1 : EXAMINED_THREADS;
    const RequestStatus status = ask_with_retry(kernel->context, request, &reply);
    if (status == REQUEST_ABORTED) return *error = reply.error, false;

    *run = (RunResult){.seen.result.shape = request->invocation.shape};
    if (status == REQUEST_OK) {
        run->seen = reply.observation;
        run->ending = ending_of(&run->seen.simulated);
        run->sums_in_place = run->seen.inputs_modified && operation_is_reduction(kernel->op);
        // The worker finds these two by launching again on the same buffers, which no longer hold the input.
        if (run->sums_in_place) run->seen.varies = run->seen.reads_outside = false;
        // It may have written further than the guards could see.
        if (!kernel->on_gpu && run->seen.guards_hit && request->level == LEVEL_THOROUGH)
            context_replace_worker(kernel->context);
        return true;
    }
    snprintf(run->message, sizeof run->message, "%.*s", NOTE_SIZE - 1, reply.error.message);
    const bool strayed = reply.bad_address || fnmatch("*stl_vector.h*::operator\\[]*", reply.error.message, 0) == 0;
    if (strayed && !reply.bad_address)
        snprintf(run->message, sizeof run->message, "%s",
                 tr(error->language, "an index is past the end of a std::vector"));
    run->ending = status == REQUEST_TIMED_OUT ? RUN_TIMED_OUT : strayed ? RUN_BAD_ADDRESS : RUN_CRASHED;
    return true;
}

bool kernel_examine(UserKernel *kernel, const Call *call, Shape shape, CheckLevel level, RunResult *run, Error *error) {
    return kernel_examine_as(kernel, call, shape, &(Request){.level = level}, run, error);
}

static bool report_stores_outside(const SimReport *report) {
    for (size_t i = 0; i < report->finding_count; i++)
        if (report->findings[i].kind == FINDING_OUT_OF_BOUNDS && report->findings[i].site.access != ACCESS_LOAD)
            return true;
    return false;
}

bool run_passes(const RunResult *run) {
    const Observation *seen = &run->seen;
    return run->ending == RUN_RETURNED && seen->right_when_zeroed && !seen->guards_hit && !run_spoils_input(run) &&
           !report_stores_outside(&seen->simulated);
}
