#include "bench/worker/device/sim_backend.h"

#include "bench/host/memory.h"
#include "core/dynamic.h"
#include "core/list.h"

typedef struct {
    Backend backend;
    Simulator *simulator;
} SimBackend;

static Simulator *simulator_of(Backend *backend) { return ((SimBackend *)backend)->simulator; }

Simulator *module_simulator(void *module) {
    Simulator *(*find)(void) = NULL;
    return load_function(module, "gemmlab_simulator", &find) ? find() : NULL;
}

static size_t free_bytes(Backend *backend) {
    return ((size_t)SIM_MEMORY_MIB << 20) - sim_bytes_used(simulator_of(backend));
}

static void *allocate_buffer(Backend *backend, size_t bytes) {
    return sim_allocate(simulator_of(backend), bytes, SIM_ON_DEVICE);
}

static void release(Backend *backend, void *buffer, size_t bytes) {
    (void)bytes;
    sim_release(simulator_of(backend), buffer);
}

static bool copy(Backend *backend, void *to, const void *from, size_t bytes, Error *error) {
    return bytes == 0 || sim_copy(simulator_of(backend), to, from, bytes) ||
           fail(error, EXIT_FINDING, "an operand has been freed");
}

static bool fill(Backend *backend, void *buffer, size_t bytes, uint32_t word, Error *error) {
    void *words = allocate(bytes + 1, 1);
    host_fill(backend->team, words, bytes, word);
    const bool ok = copy(backend, buffer, words, bytes, error);
    free(words);
    return ok;
}

static bool fingerprint(Backend *backend, const void *buffer, size_t bytes, uint64_t *sum, Error *error) {
    void *words = allocate(bytes + 1, 1);
    const bool ok = copy(backend, words, buffer, bytes, error);
    *sum = host_fingerprint(backend->team, words, bytes);
    free(words);
    return ok;
}

typedef struct {
    Action action;
    Error *error;
    bool ok;
} HostCall;

static void call_host(void *context) {
    HostCall *call = context;
    call->ok = call->action.run(call->action.context, call->error);
}

bool simulate(Simulator *simulator, Action action, Error *error) {
    HostCall call = {action, error};
    sim_run(simulator, call_host, &call);
    const SimReport *report = sim_report(simulator);
    if (*report->unsupported.text)
        return fail(error, EXIT_MISSING, "the simulator does not support %s: run it on a GPU",
                    report->unsupported.text);
    if (report->too_large) return fail(error, EXIT_USAGE, "this size is too large to simulate: give a smaller --size");
    if (report->exited) return fail(error, EXIT_FINDING, "it called exit(%d)", report->exit_status);
    return call.ok && (!sim_fault(simulator) || fail(error, EXIT_FINDING, "a fault stopped the kernel"));
}

static bool run_action(Backend *backend, Action action, Start start, LaunchTime *timing, Error *error) {
    (void)start;
    *timing = (LaunchTime){NAN};
    return simulate(simulator_of(backend), action, error);
}

static void rest(Backend *backend) { (void)backend; }
static void close_backend(Backend *backend) { free(backend); }

Backend *sim_backend_open(Simulator *simulator, const ThreadTeam *team) {
    SimBackend *own = allocate(1, sizeof *own);
    own->simulator = simulator;
    own->backend = (Backend){.job.card = {SIM_CAPABILITY, SIM_MULTIPROCESSORS, SIM_MULTIPROCESSOR_THREADS},
                             .team = team,
                             .when_full = REASON_HOST_MEMORY,
                             .free_bytes = free_bytes,
                             .allocate = allocate_buffer,
                             .release = release,
                             .copy = copy,
                             .fill = fill,
                             .fingerprint = fingerprint,
                             .time = run_action,
                             .rest = rest,
                             .close = close_backend};
    return &own->backend;
}
