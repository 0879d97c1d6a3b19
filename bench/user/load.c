#include "bench/user/load.h"

#include <string.h>

#include "bench/user/inspect.h"
#include "bench/user/modules.h"
#include "bench/user/obstacle.h"
#include "bench/user/storage.h"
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
    kernel->toolchain = kernel->program->toolchain->offloading;
    if (kernel->on_gpu && describe(kernel, 0, messages, error) && kernel->signature.offloads) return true;
    if (context_interrupted(kernel->context)) return false;
    free(*messages);
    *messages = NULL;
    kernel->on_gpu = false;
    kernel->toolchain = kernel->program->toolchain;
    return describe(kernel, 0, messages, error) &&
           (!kernel->traits.cublas ||
            fail(error, EXIT_MISSING,
                 "`%s` compiles, but cannot be run: cuBLAS needs a GPU, and what `gemmlab info` lists for OpenACC",
                 kernel_name(kernel).text));
}

static String cuda_type_names(void) {
    String names = {""};
    for (Type type = TYPE_F32; type < TYPE_COUNT; type++) string_join(&names, ", ", type_facts(type)->cuda_type);
    return names;
}

// A slot that may be left alone, or that --args passes NULL to, need not be an operand.
static bool is_operand(const UserKernel *kernel, size_t slot) {
    const String role = kernel_given_role(kernel, slot);
    if (!slot_holds_operand(kernel->signature.slots[slot])) return false;
    return *role.text ? strcmp(role.text, "0") != 0 : !kernel->places.items[slot].is_optional;
}

// Whether every value of one type is also a value of the other.
static bool type_widens(Type narrow, Type wide) {
    const TypeFacts *from = type_facts(narrow), *to = type_facts(wide);
    return narrow == wide || (from->precision > 0 && from->precision <= to->precision && from->range <= to->range);
}

// The operands that cannot hold values of this type.
static Set misfits(const UserKernel *kernel, Type type) {
    Set slots = 0;
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabSlot slot = kernel->signature.slots[i];
        if (is_operand(kernel, i) && slot.element != GEMMLAB_UNTYPED &&
            !(slot_has_type(slot) && type_widens(type, (Type)slot.element)))
            slots |= SET(i);
    }
    return slots;
}

static bool has_operands(const UserKernel *kernel) {
    for (size_t i = 0; i < kernel->slots; i++)
        if (is_operand(kernel, i)) return true;
    return false;
}

// The problem has the narrowest of the operands' types, as f16 for half inputs and a float output.
static bool infer_type(UserKernel *kernel, Error *error) {
    const Type asked = kernel->type;
    Type found = TYPE_NONE;
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabSlot slot = kernel->signature.slots[i];
        if (is_operand(kernel, i) && slot_has_type(slot) &&
            (!found ||
             __builtin_popcount(misfits(kernel, (Type)slot.element)) < __builtin_popcount(misfits(kernel, found))))
            found = (Type)slot.element;
    }
    if (!found && misfits(kernel, TYPE_F32))
        return fail(error, EXIT_USAGE, "the operands of `%s` must all be of one of these types: %s",
                    kernel_name(kernel).text, cuda_type_names().text);
    if (found && misfits(kernel, found))
        return kernel->type = found, obstacle_refuse(kernel, misfits(kernel, found), error);
    kernel->type = found ? found : asked;
    if (!kernel->type && !has_operands(kernel)) return obstacle_refuse_unknown(kernel, error);
    if (!kernel->type)
        return fail(error, EXIT_USAGE, "the type of the operands of `%s` cannot be told: give --type",
                    kernel_name(kernel).text);
    return !asked || asked == kernel->type ||
           fail(error, EXIT_USAGE, "`%s` works in %s: drop --type, or change it", kernel_name(kernel).text,
                word_name(&type_words, kernel->type));
}

// Vectors, arrays inside structs, pointers to rows and a returned matrix are all in the host's memory.
static bool needs_host_pointers(const UserKernel *kernel) {
    size_t operands = 0;
    bool returns = false;
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabSlot slot = kernel->signature.slots[i];
        returns |= kernel->places.items[i].kind == SLOT_RESULT && !kernel->places.items[i].is_number;
        operands += is_operand(kernel, i);
        if (is_operand(kernel, i) && kernel->places.items[i].kind != SLOT_DEVICE &&
            (slot.is_vector || slot.capacity || slot.kind == GEMMLAB_ROWS))
            return true;
    }
    return returns && operands < OPERAND_COUNT;
}

// Values that we gave a template may be why it does not compile, so others are tried.
static bool load_template(UserKernel *kernel, char **messages, Error *error) {
    const int capability = kernel->program->options.capability;
    if (describe(kernel, capability, messages, error)) return true;
    if (!*messages || !kernel->invented_values || !modules_compile_uninstantiated(kernel, &(Error){0})) return false;
    while (*messages) {
        free(*messages);
        *messages = NULL;
        if (!kernel_invent_values(kernel, kernel->invention + 1)) return obstacle_refuse_template(kernel, error);
        if (describe(kernel, capability, messages, error)) return true;
    }
    return false;
}

bool kernel_load(UserKernel *kernel, char **messages, Error *error) {
    if (kernel->slots > GEMMLAB_SLOTS)
        return fail(error, EXIT_USAGE, "`%s` has over %d parameters: add a function with fewer that calls it",
                    kernel_name(kernel).text, GEMMLAB_SLOTS);
    const Toolchain *toolchain = kernel->program->toolchain;
    if (kernel->traits.cublas && !kernel->traits.openacc && !is_cuda(toolchain))
        return fail(error, EXIT_USAGE,
                    "`%s` calls cuBLAS without OpenACC, so it is CUDA: rename the file to end in .cu",
                    kernel_name(kernel).text);
    if (!(kernel->traits.openacc && toolchain->offloading ? load_openacc : load_template)(kernel, messages, error))
        return false;
    kernel->host_pointers |= !kernel->function->is_global && needs_host_pointers(kernel);
    return infer_type(kernel, error);
}
