#include "bench/user/load.h"

#include "bench/user/modules.h"
#include "build_facts.h"
#include "core/type_facts.h"

// Tied defines take the values of the first point that is likely to be tried, so that its module serves twice.
static bool describe(UserKernel *kernel, int capability, char **messages, Error *error) {
    Call first = {0};
    call_set_block(&first, kernel->traits.thread_y ? (Block){16, 16} : (Block){256, 1});
    const Problem problem = {kernel->op, kernel->type ? kernel->type : TYPE_F32, shape_for(kernel->op, 64, 64, 64)};
    CheckContext *context = kernel->context;
    const bool in_gpu_worker = capability || kernel_is_simulated(kernel); // whose worker serves it later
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
    if (*BUILD_OPENACC_FLAGS && kernel->context->simulator_use != SIMULATE_ALWAYS &&
        !context_capability(kernel->context, &capability, error))
        return false;
    kernel->on_gpu = capability && capability >= BUILD_OPENACC_CAPABILITY;
    kernel->toolchain = &toolchains[TOOLCHAIN_OPENACC];
    if (kernel->on_gpu && describe(kernel, 0, messages, error) && kernel->signature.offloads) return true;
    if (context_interrupted(kernel->context)) return false;
    free(*messages);
    *messages = NULL;
    kernel->on_gpu = false;
    kernel->toolchain = &toolchains[TOOLCHAIN_C];
    return describe(kernel, 0, messages, error);
}

static String cuda_type_names(void) {
    String names = {""};
    for (Type type = TYPE_F32; type < TYPE_COUNT; type++) string_join(&names, ", ", type_facts(type)->cuda_type);
    return names;
}

static bool infer_type(UserKernel *kernel, Error *error) {
    const Type status = kernel->type;
    Type found = TYPE_NONE;
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabSlot slot = kernel->signature.slots[i];
        if ((slot.kind != GEMMLAB_POINTER && slot.kind != GEMMLAB_ROWS) || slot.element == GEMMLAB_UNTYPED) continue;
        const Type type = (Type)slot.element;
        if (slot.element == GEMMLAB_UNSUPPORTED || (found && type != found))
            return fail(error, EXIT_USAGE, "the operands of `%s` must all be of one of these types: %s",
                        kernel_name(kernel).text, cuda_type_names().text);
        found = type;
    }
    kernel->type = found ? found : status;
    if (!kernel->type)
        return fail(error, EXIT_USAGE, "the type of the operands of `%s` cannot be told: give --type",
                    kernel_name(kernel).text);
    return !status || status == kernel->type ||
           fail(error, EXIT_USAGE, "`%s` works in %s: drop --type, or change it", kernel_name(kernel).text,
                word_name(&type_words, kernel->type));
}

bool kernel_load(UserKernel *kernel, char **messages, Error *error) {
    if (kernel->slots > GEMMLAB_SLOTS)
        return fail(error, EXIT_USAGE, "`%s` has over %d parameters: add a function with fewer that calls it",
                    kernel_name(kernel).text, GEMMLAB_SLOTS);
    const int capability = kernel->program->options.capability;
    const bool openacc = kernel->traits.openacc && !is_cuda(kernel->program->toolchain);
    return (openacc ? load_openacc(kernel, messages, error) : describe(kernel, capability, messages, error)) &&
           infer_type(kernel, error);
}
