#include "bench/worker/user_kernel/loaded_kernel.h"

#include <omp.h>
#include <string.h>

#include "bench/worker/device/sim_backend.h"
#include "core/dynamic.h"
#include "core/list.h"

static void *operand_of(const Job *job, Operand operand) {
    return operand == OPERAND_OUT ? job->out : (void *)(operand == OPERAND_FIRST ? job->first : job->second);
}

static bool prepare(const Job *job, Error *error) {
    (void)error;
    LoadedKernel *loaded = job->library;
    if (job->threads) omp_set_num_threads(job->threads);
    for (size_t i = 0; i < GEMMLAB_SLOTS; i++) {
        const Argument argument = loaded->invocation->arguments[i];
        if (argument.kind != ARGUMENT_ROWS) continue;
        const size_t length = problem_row_length(loaded->problem, argument.operand);
        const size_t count = problem_elements(loaded->problem, argument.operand) / length;
        free(loaded->rows[argument.operand]);
        void **rows = loaded->rows[argument.operand] = allocate(count, sizeof *rows);
        for (size_t row = 0; row < count; row++)
            rows[row] = (char *)operand_of(job, argument.operand) + row * length * type_size(loaded->problem.type);
    }
    return true;
}

static GemmlabValue value_of(const LoadedKernel *loaded, const Job *job, Argument argument) {
    if (argument.kind == ARGUMENT_ROWS) return (GemmlabValue){loaded->rows[argument.operand], .is_given = true};
    if (argument.kind != ARGUMENT_OPERAND)
        return (GemmlabValue){.number = argument.number, .is_given = argument.kind == ARGUMENT_NUMBER};
    return (GemmlabValue){operand_of(job, argument.operand), problem_operand_bytes(loaded->problem, argument.operand),
                          job->scalar, true};
}

static void record_resources(const Job *job, const GemmlabResult *result) {
    const unsigned *block = result->shape.block;
    const int threads = (int)(block[0] * block[1] * block[2]);
    *job->resources = (Resources){result->registers, result->shared_bytes,
                                  occupancy_pct(job->card, result->blocks_per_multiprocessor, threads)};
}

static bool launch(const Job *job, Error *error) {
    LoadedKernel *loaded = job->library;
    const Invocation *invocation = loaded->invocation;
    GemmlabCall call = {.shape = invocation->shape,
                        .stream = job->stream,
                        .gpu = job->card.capability ? job->gpu : -1,
                        .wants_resources = job->resources && invocation->is_kernel,
                        .wants_large_shared = invocation->large_shared,
                        .exchanges_grid = invocation->exchanges_grid};
    for (size_t i = 0; i < GEMMLAB_SLOTS; i++) call.values[i] = value_of(loaded, job, invocation->arguments[i]);
    const GemmlabValue output = value_of(loaded, job, (Argument){ARGUMENT_OPERAND, OPERAND_OUT});
    if (invocation->zeroes_output && invocation->host_pointers) memset(output.pointer, 0, output.bytes);
    if (invocation->zeroes_output && !invocation->host_pointers) call.zeroed = output;
    loaded->call(&call);
    loaded->result = call.result;
    if (call.result.registers) record_resources(job, &call.result);
    const char *trouble = *call.result.failure ? call.result.failure : call.result.refusal;
    return !*trouble || fail(error, EXIT_FINDING, "%s", trouble);
}

bool loaded_kernel_open(LoadedKernel *loaded, const Invocation *invocation, Problem problem, Error *error) {
    *loaded = (LoadedKernel){
        invocation, problem,
        .code = {.prepare = prepare, .launch = launch, .waits = !invocation->is_kernel, .may_remember = true}};
    void *module = loaded->module = dlopen(invocation->module, RTLD_NOW);
    if (module && invocation->is_simulated) loaded->simulator = module_simulator(module);
    return (module && load_function(module, "gemmlab_describe", &loaded->describe) &&
            load_function(module, "gemmlab_call", &loaded->call)) ||
           fail(error, EXIT_INTERNAL, "%s", dlerror());
}

void loaded_kernel_close(LoadedKernel *loaded) {
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) free(loaded->rows[operand]);
}
