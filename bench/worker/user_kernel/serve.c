#include "bench/worker/user_kernel/serve.h"

#include "bench/worker/device/sim_backend.h"
#include "bench/worker/measure/profile_point.h"
#include "bench/worker/user_kernel/examine.h"

static bool serve_call(Worker *worker, LoadedKernel *loaded, const Request *request, Reply *reply) {
    const TimedCode code = {"kernel", &loaded->code, loaded, loaded->invocation};
    if (request->kind == REQUEST_PROFILE)
        return profile_point(worker, request, loaded->simulator, code, &reply->profiled, &reply->error);
    const bool ok = request->kind == REQUEST_EXAMINE
                        ? observe_kernel(worker, loaded, request, &reply->observation, &reply->error)
                        : measure_point(worker, &request->point, request->method, code, &reply->outcome, &reply->error);
    worker_rest(worker);
    return ok;
}

// A function that takes host pointers has its operands, and its stopwatch, on the host, wherever it does its work.
static bool serve_on_host(Worker *worker, LoadedKernel *loaded, Request request, Reply *reply) {
    Backend *gpu = worker->backend, *host = cpu_backend_open(&worker->team);
    host->job = gpu->job;
    worker->backend = host;
    request.point.device = DEVICE_CPU;
    const bool ok = serve_call(worker, loaded, &request, reply);
    worker->backend = gpu;
    host->close(host);
    if (request.kind == REQUEST_MEASURE) reply->outcome.end_to_end = (EndToEnd){0};
    return ok;
}

bool serve_user_kernel(Worker *worker, const Request *request, Reply *reply) {
    LoadedKernel loaded;
    worker_signal(worker, SIGNAL_LAUNCHING); // loading runs the constructors of the module's globals
    if (!loaded_kernel_open(&loaded, &request->invocation, request->point.problem, &reply->error)) return false;
    worker_signal(worker, SIGNAL_CHECKING);
    Backend *own = worker->backend,
            *simulated = loaded.simulator ? sim_backend_open(loaded.simulator, &worker->team) : NULL;
    if (simulated) worker->backend = simulated;
    bool ok = true;

    if (request->kind == REQUEST_DESCRIBE)
        loaded.describe(&reply->signature);
    else if (request->invocation.host_pointers && request->point.device == DEVICE_GPU)
        ok = serve_on_host(worker, &loaded, *request, reply);
    else
        ok = serve_call(worker, &loaded, request, reply);
    worker->backend = own;
    if (simulated) simulated->close(simulated);
    loaded_kernel_close(&loaded);
    return ok;
}
