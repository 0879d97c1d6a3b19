#include "bench/worker/measure/profile_point.h"

#include <dlfcn.h>
#include <string.h>

#include "bench/worker/device/sim_backend.h"
#include "bench/worker/measure/buffers.h"
#include "build_facts.h"
#include "core/module_path.h"

typedef struct {
    const Code *code;
    Job job;
} Launching;

static bool launch(void *context, Error *error) {
    const Launching *task = context;
    return (!task->code->prepare || task->code->prepare(&task->job, error)) && task->code->launch(&task->job, error);
}

// Ones, so that a kernel that passes over zeros does all of its work.
static bool fill_with_ones(Buffers *buffers, Job *job, Error *error) {
    void *ones = allocate(FOLDED_BYTES, 1);
    bool ok = true;
    for (int buffer = BUFFER_COUNT - 1; ok && buffer >= 0; buffer--) {
        const Type type = buffers->storage[buffer].type ? buffers->storage[buffer].type : buffers->problem.type;
        const size_t bytes = buffers->bytes[buffer] < FOLDED_BYTES ? buffers->bytes[buffer] : FOLDED_BYTES;
        put_value(type, ones, 0, 1);
        for (size_t done = type_size(type); done < bytes; done *= 2) memcpy((char *)ones + done, ones, done);
        ok = !bytes || buffers->backend->copy(buffers->backend, buffers->allocation[buffer], ones, bytes, error);
    }
    buffers_attach(buffers, &(Inputs){.data[OPERAND_FIRST] = ones}, job);
    free(ones);
    return ok;
}

static bool take_profile(const Simulator *simulator, const Request *request, const Buffers *buffers, Profiled *profiled,
                         Error *error) {
    const Problem problem = request->point.problem;
    const SimReport *report = sim_report(simulator);
    Profile *profile = &profiled->profile;
    if (!sim_profile(simulator, problem_terms(problem), request->card.capability, profile))
        return fail(error, EXIT_USAGE, "its kernels have too many lines to list: name a shorter one with --entry");
    for (AccessProfile *access = profile->accesses; access < profile->accesses + profile->access_count; access++)
        for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
            if (access->base && access->base == (uintptr_t)buffers->allocation[operand])
                access->array = short_text("%s", operation(problem.op)->operands[operand]);
    profiled->goes_out_of_bounds = report_find(report, FINDING_OUT_OF_BOUNDS);
    profiled->calls_library = report->library_calls > 0;
    return true;
}

bool profile_point(Worker *worker, const Request *request, Simulator *simulator, TimedCode timed, Profiled *profiled,
                   Error *error) {
    const Problem problem = request->point.problem;
    const Code *code = timed.code;
    Launching task = {code, worker_job(worker, &request->point, timed.library)};
    task.job.card = request->card;
    if (code->path) task.job.card.capability = SIM_CAPABILITY;
    sim_begin(simulator, (SimSettings){UINT64_MAX, .steps = request->profile_steps, .profiles = true});
    if (code->supports && !code->supports(&task.job, error)) return false;
    if (code->path && code->path(&task.job)) profiled->implementation = short_text("%s", code->path(&task.job));

    Buffers buffers = timed.invocation ? buffers_for_invocation(worker->backend, problem, timed.invocation)
                                       : buffers_for(worker->backend, problem,
                                                     code->scratch_bytes ? code->scratch_bytes(&task.job) : 0);
    buffers.guard_bytes = 0;
    worker_signal(worker, SIGNAL_LAUNCHING);
    const bool ok =
        (buffers_allocate(&buffers) || fail(error, EXIT_USAGE, "size %s does not fit in memory: give a smaller --size",
                                            problem_size_text(problem).text)) &&
        fill_with_ones(&buffers, &task.job, error) && simulate(simulator, (Action){launch, &task}, error) &&
        take_profile(simulator, request, &buffers, profiled, error);
    buffers_release(&buffers);
    return ok;
}

// It stays loaded until the worker ends.
static bool open_simulated_variants(void **module, Error *error) {
    char *path = module_path(BUILD_SIMULATED_MODULE);
    if (!path)
        return fail(error, EXIT_MISSING, "%s was not found: copy it from the build folder to the program's",
                    BUILD_SIMULATED_MODULE);
    *module = dlopen(path, RTLD_NOW);
    free(path);
    return *module || fail(error, EXIT_MISSING, "%s cannot be loaded (%s): build gemmlab on this machine",
                           BUILD_SIMULATED_MODULE, dlerror());
}

bool profile_variant(Worker *worker, const Request *request, Profiled *profiled, Error *error) {
    const Problem problem = request->point.problem;
    const char *name = worker->registry.items[request->point.index].family->name;
    void *module = NULL;
    if (!open_simulated_variants(&module, error)) return false;
    String symbol = stringf("%s_%s_%s", word_name(&op_words, problem.op), name, word_name(&type_words, problem.type));
    for (char *dash; (dash = strchr(symbol.text, '-'));) *dash = '_';
    const Code *code = dlsym(module, symbol.text);
    if (!code) return fail(error, EXIT_USAGE, "%s is not built in: give its source file instead", name);

    Simulator *simulator = module_simulator(module);
    Backend *own = worker->backend;
    worker->backend = sim_backend_open(simulator, &worker->team);
    const bool ok = profile_point(worker, request, simulator, (TimedCode){name, code}, profiled, error);
    worker->backend->close(worker->backend);
    worker->backend = own;
    return ok;
}
