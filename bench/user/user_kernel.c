#include "bench/user/user_kernel.h"

#include <stdlib.h>
#include <string.h>

#include "bench/user/modules.h"
#include "bench/user/parameters.h"
#include "build_facts.h"

// The same on every machine, so that a verdict is too.
enum { EXAMINED_THREADS = 4 };

static const GemmlabElement elements[TYPE_COUNT] = {
    [TYPE_F32] = GEMMLAB_F32, [TYPE_F64] = GEMMLAB_F64, [TYPE_I32] = GEMMLAB_I32, [TYPE_F16] = GEMMLAB_F16};

UserKernel user_kernel_make(Program *program, const Item *function, Op op, Type type) {
    const char *args = program->file->args, *variable = args ? strchr(args, '@') : NULL;
    const String also =
        string_format("%.*s", variable ? (int)strcspn(variable + 1, ", ") : 0, variable ? variable + 1 : "");
    UserKernel kernel = {program, function, dependencies_of(&program->outline, function, also.text), .op = op,
                         .type = type};
    kernel.traits = traits_of(&program->outline, &kernel.dependencies);
    if (function->is_global) kernel.site = site_find(&program->outline, function);
    parameters_find_slots(&kernel);
    parameters_find_template(&kernel);
    parameters_find_constants(&kernel);

    const Traits traits = kernel.traits;
    kernel.on_gpu = program->cuda && (function->is_global || traits.launches || traits.cublas);
    kernel.host_pointers = !function->is_global && (!kernel.on_gpu || program->file->host_pointers || traits.uploads);
    if (!type && kernel.any_type) kernel.type = TYPE_F32;
    return kernel;
}

String user_kernel_name(const UserKernel *kernel) { return token_string(kernel->function->name); }

// Tied defines take the values of the first point that is likely to be tried, so that its module serves twice.
static bool describe(UserKernel *kernel, int capability, char **messages, Error *error) {
    Call first = {0};
    call_set_block(&first, kernel->traits.thread_y ? (Block){16, 16} : (Block){256, 1});
    const Problem problem = {kernel->op, kernel->type ? kernel->type : TYPE_F32, shape_for(kernel->op, 64, 64, 64)};
    CheckContext *context = kernel->program->context;
    const bool in_gpu_worker = kernel->program->cuda && capability; // whose worker is there already
    Request request = {REQUEST_DESCRIBE,
                       {.device = in_gpu_worker ? DEVICE_GPU : DEVICE_CPU, .gpu = in_gpu_worker ? context->gpu : 0},
                       .language = error->language};
    Reply reply;
    if (!modules_find(kernel, &first, problem, capability, &request, messages, error)) return false;
    const RequestStatus status = context_ask(context, &request, &reply);
    if (status == REQUEST_OK) kernel->signature = reply.signature;
    if (status == REQUEST_ABORTED) *error = reply.error;
    return status == REQUEST_OK ||
           (status != REQUEST_ABORTED &&
            fail(error, EXIT_USAGE, "it compiles, but cannot be loaded (%s)", reply.error.message));
}

// OpenACC runs on the host if anything is missing: a GPU, the compiler's offloading, or the runtime's plugin.
static bool load_openacc(UserKernel *kernel, char **messages, Error *error) {
    int capability = 0;
    if (*BUILD_OPENACC_FLAGS && !context_capability(kernel->program->context, &capability, error)) return false;
    kernel->on_gpu = capability && capability >= BUILD_OPENACC_CAPABILITY;
    if (kernel->on_gpu && describe(kernel, 0, messages, error) && kernel->signature.offloads) return true;
    if (kernel->program->context->supervisor->interrupted_by) return false;
    free(*messages);
    *messages = NULL;
    kernel->on_gpu = false;
    return describe(kernel, 0, messages, error);
}

static bool infer_type(UserKernel *kernel, Error *error) {
    const Type status = kernel->type;
    Type found = TYPE_NONE;
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabSlot slot = kernel->signature.slots[i];
        if ((slot.kind != GEMMLAB_POINTER && slot.kind != GEMMLAB_ROWS) || slot.element == GEMMLAB_UNTYPED) continue;
        Type type = TYPE_COUNT - 1;
        while (type && elements[type] != slot.element) type--;
        if (!type || (found && type != found))
            return fail(error, EXIT_USAGE, "the operands of `%s` must be all float, all double, all int or all __half",
                        user_kernel_name(kernel).text);
        found = type;
    }
    kernel->type = found ? found : status;
    if (!kernel->type)
        return fail(error, EXIT_USAGE, "the type of the operands of `%s` cannot be told: give --type",
                    user_kernel_name(kernel).text);
    return !status || status == kernel->type ||
           fail(error, EXIT_USAGE, "`%s` works in %s: drop --type, or change it", user_kernel_name(kernel).text,
                word_name(&type_words, kernel->type));
}

bool user_kernel_load(UserKernel *kernel, char **messages, Error *error) {
    if (kernel->slots > GEMMLAB_SLOTS)
        return fail(error, EXIT_USAGE, "`%s` has over %d parameters: add a function with fewer that calls it",
                    user_kernel_name(kernel).text, GEMMLAB_SLOTS);
    int capability = 0;
    if (kernel->program->cuda && !context_capability(kernel->program->context, &capability, error)) return false;
    const bool openacc = kernel->traits.openacc && !kernel->program->cuda;
    return (openacc ? load_openacc(kernel, messages, error) : describe(kernel, capability, messages, error)) &&
           infer_type(kernel, error);
}

bool user_kernel_takes(const UserKernel *kernel, const Call *call, Shape shape, Error *error) {
    const Shape fitted = call_fit(call, &kernel->program->defines, kernel->op, shape);
    if (!shape_equal(fitted, shape) && call->fixed.n)
        return fail(error, EXIT_USAGE,
                    "`%s` is compiled for size %s: use that --size, or tie its macro, as in --define N=n",
                    user_kernel_name(kernel).text, shape_text(fitted).text);
    if (!shape_equal(fitted, shape))
        return fail(error, EXIT_USAGE, "`%s` has too few sizes among its parameters for %s: give a square --size",
                    user_kernel_name(kernel).text, shape_text(shape).text);
    for (size_t i = kernel->parameters; i < kernel->slots; i++) {
        const Operand operand = role_operand(kernel->op, call->roles[i].text);
        const GemmlabSlot slot = kernel->signature.slots[i];
        if (operand < OPERAND_COUNT && slot.kind == GEMMLAB_POINTER &&
            problem_operand_bytes(user_kernel_problem(kernel, shape), operand) > slot.capacity)
            return fail(error, EXIT_USAGE, "`%s` has room for %zu elements, which is too few at size %s: lower --size",
                        kernel->names[i].text, slot.capacity / type_size(kernel->type), shape_text(shape).text);
    }
    return true;
}

static bool bind_argument(const UserKernel *kernel, const Call *call, Problem problem, size_t slot,
                          Argument *argument) {
    const char *role = call->roles[slot].text;
    const Operand operand = role_operand(kernel->op, role);
    const bool rows = kernel->signature.slots[slot].kind == GEMMLAB_ROWS;
    *argument = (Argument){!*role                     ? ARGUMENT_NONE
                           : operand == OPERAND_COUNT ? ARGUMENT_NUMBER
                           : rows                     ? ARGUMENT_ROWS
                                                      : ARGUMENT_OPERAND,
                           operand};
    return argument->kind != ARGUMENT_NUMBER || call_value(call, role, problem, &argument->number);
}

bool user_kernel_request(UserKernel *kernel, const Call *call, Shape shape, int gpu, Request *request, Error *error) {
    Program *program = kernel->program;
    const Problem problem = user_kernel_problem(kernel, shape);
    request->point = kernel->on_gpu ? (Point){KIND_POINT, DEVICE_GPU, gpu, .cache = CACHE_COLD}
                                    : (Point){KIND_POINT, DEVICE_CPU, .threads = program->context->host.cores};
    request->point.problem = problem;
    Invocation *invocation = &request->invocation;
    *invocation = (Invocation){.is_kernel = kernel->function->is_global,
                               .host_pointers = kernel->host_pointers,
                               .large_shared = strstr(program->text, "cudaFuncAttributeMaxDynamicSharedMemorySize")};
    bool ok = !invocation->is_kernel || call_shape(call, problem, &invocation->shape);
    for (size_t i = 0; ok && i < kernel->slots; i++)
        ok = bind_argument(kernel, call, problem, i, &invocation->arguments[i]);
    if (!ok)
        return fail(error, EXIT_USAGE,
                    "the launch or an argument divides by zero at size %s: correct it, or give --size",
                    shape_text(shape).text);

    const int capability =
        program->cuda && program->context->survey.count ? program->context->survey.gpus[gpu].card.capability : 0;
    char *messages = NULL;
    ok = modules_find(kernel, call, problem, capability, request, &messages, error);
    if (messages) free(program->messages), program->messages = messages;
    return ok;
}

bool user_kernel_examine(UserKernel *kernel, const Call *call, Shape shape, CheckLevel level, RunResult *run,
                         Error *error) {
    Request request = {REQUEST_EXAMINE, .language = error->language, .level = level};
    for (size_t i = 0; call->fixed.n && i < kernel->constants.count; i++)
        if (kernel->constants.items[i] > request.largest_side) request.largest_side = kernel->constants.items[i];
    Reply reply;
    if (!user_kernel_request(kernel, call, shape, kernel->program->context->gpu, &request, error)) return false;
    if (!kernel->on_gpu) request.point.threads = kernel->one_thread ? 1 : EXAMINED_THREADS;
    const RequestStatus status = context_ask(kernel->program->context, &request, &reply);
    const bool not_its_fault = reply.error.status == EXIT_USAGE || reply.error.status == EXIT_MISSING;
    if (status == REQUEST_ABORTED || (status == REQUEST_FAILED && not_its_fault)) return *error = reply.error, false;

    *run = (RunResult){.seen.result.shape = request.invocation.shape};
    if (status == REQUEST_OK) {
        run->seen = reply.observation;
        // It may have written further than the guards could see.
        if (!kernel->on_gpu && run->seen.guards_hit && level == LEVEL_THOROUGH)
            supervisor_dismiss(kernel->program->context->supervisor);
        return true;
    }
    snprintf(run->message, sizeof run->message, "%.*s", NOTE_SIZE - 1, reply.error.message);
    run->ending = status == REQUEST_TIMED_OUT                               ? RUN_TIMED_OUT
                  : strstr(reply.error.message, "an illegal memory access") ? RUN_BAD_ADDRESS
                                                                            : RUN_CRASHED;
    return true;
}

bool run_passes(const RunResult *run) {
    const Observation *seen = &run->seen;
    return run->ending == RUN_RETURNED && seen->right_when_zeroed && !seen->guards_hit && !seen->inputs_modified;
}

void user_kernel_free(UserKernel *kernel) {
    dependencies_free(&kernel->dependencies);
    for (size_t i = 0; i < kernel->modules.count; i++) {
        free(kernel->modules.items[i].key);
        free(kernel->modules.items[i].path);
    }
    free(kernel->modules.items);
    free(kernel->constants.items);
    free(kernel->template_values.items);
}
