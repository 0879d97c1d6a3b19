#include "bench/worker/user_kernel/loaded_kernel.h"

#include <omp.h>
#include <string.h>

#include "bench/worker/device/sim_backend.h"
#include "core/dynamic.h"
#include "core/list.h"

static void *buffer_of(const Job *job, Argument argument) {
    if (argument.is_start) return job->scratch;
    return argument.operand == OPERAND_OUT ? job->out
                                           : (void *)(argument.operand == OPERAND_FIRST ? job->first : job->second);
}

static Storage storage_of(const LoadedKernel *loaded, Argument argument) {
    return argument.is_start ? loaded->invocation->start : loaded->invocation->storage[argument.operand];
}

static bool prepare(const Job *job, Error *error) {
    (void)error;
    LoadedKernel *loaded = job->library;
    if (job->threads) omp_set_num_threads(job->threads);
    for (size_t i = 0; i < GEMMLAB_SLOTS; i++) {
        const Argument argument = loaded->invocation->arguments[i];
        if (argument.kind != ARGUMENT_ROWS) continue;
        const Storage storage = storage_of(loaded, argument);
        free(loaded->rows[i]);
        loaded->rows[i] = allocate(storage.lines, sizeof(void *));
        for (size_t row = 0; row < storage.lines; row++)
            loaded->rows[i][row] = (char *)buffer_of(job, argument) + row * storage.pitch * type_size(storage.type);
    }
    return true;
}

static GemmlabValue value_of(const LoadedKernel *loaded, const Job *job, Argument argument, void **rows) {
    if (argument.kind == ARGUMENT_NONE || argument.kind == ARGUMENT_NUMBER)
        return (GemmlabValue){.number = argument.number, .is_given = argument.kind == ARGUMENT_NUMBER};
    const Storage storage = storage_of(loaded, argument);
    return (GemmlabValue){.pointer = buffer_of(job, argument),
                          .bytes = storage_bytes(storage),
                          .number = job->scalar,
                          .is_given = true,
                          .is_host_output = argument.operand == OPERAND_OUT && !argument.is_start &&
                                            loaded->invocation->host_pointers,
                          .rows = rows,
                          .row_count = storage.lines};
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
    for (size_t i = 0; i < GEMMLAB_SLOTS; i++)
        call.values[i] = value_of(loaded, job, invocation->arguments[i], loaded->rows[i]);
    const GemmlabValue output = value_of(loaded, job, (Argument){ARGUMENT_OPERAND, OPERAND_OUT}, NULL);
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
    for (size_t i = 0; i < GEMMLAB_SLOTS; i++) free(loaded->rows[i]);
}
