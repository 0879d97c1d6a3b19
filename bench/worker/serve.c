#include "bench/worker/serve.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

#include "bench/worker/device/gpu_survey.h"
#include "bench/worker/measure/measure_point.h"
#include "bench/worker/measure/measure_probe.h"
#include "bench/worker/measure/profile_point.h"
#include "bench/worker/user_kernel/serve.h"
#include "bench/worker/user_kernel/watch.h"
#include "core/files.h"
#include "core/process.h"

static TimedCode code_of(const Worker *worker, const Point *point, void *library) {
    const Variant *variant = &worker->registry.items[point->index];
    return (TimedCode){variant->family->name, variant->code[point->problem.type], library};
}

// It runs at exit too, since libgomp and many programs' own error checks end the process when CUDA fails.
static void report_bad_address(int exit_status, void *context) {
    (void)exit_status;
    Worker *worker = context;
    if (worker->backend && worker->backend->met_bad_address && worker->backend->met_bad_address())
        worker_signal(worker, SIGNAL_BAD_ADDRESS);
}

static bool open_device(Worker *worker, const Point *point, Error *error) {
    if (worker->backend) return true;
    if (point->device == DEVICE_CPU) {
        worker->backend = cpu_backend_open(&worker->team);
        return true;
    }
    if (!gpu_backend_open(point->gpu, &worker->team, &worker->backend, error)) return false;
    on_exit(report_bad_address, worker); // after CUDA's own handler, so that it runs before that
    return true;
}

// Leaves `opened` as it is for a point that needs no library.
static bool open_library(Worker *worker, const Point *point, OpenLibrary *opened, Error *error) {
    const Library *library = point->kind == KIND_POINT ? worker->registry.items[point->index].family->library : NULL;
    if (!library) return true;
    for (size_t i = 0; i < worker->libraries.count; i++)
        if (worker->libraries.items[i].library == library) *opened = worker->libraries.items[i];
    if (opened->library) return true;
    if (!library->open(&worker->backend->job, &opened->handle, &opened->description, error)) return false;
    opened->library = library;
    APPEND(&worker->libraries, *opened);
    return true;
}

static void ask_variant(Worker *worker, const Point *point, void *library, Outcome *outcome, Error *error) {
    const Code *code = code_of(worker, point, library).code;
    const Job job = worker_job(worker, point, library);
    if (code->supports && !code->supports(&job, error))
        outcome_refuse(outcome, REASON_UNSUPPORTED, "%s", error->message);
}

static bool serve(Worker *worker, const Request *request, Reply *reply) {
    Error *error = &reply->error;
    if (request->kind == REQUEST_SURVEY) return gpu_survey(&reply->survey, error);

    if (request->kind == REQUEST_MAIN) return watch_main(worker, request, error);

    const Point *point = &request->point;
    if (*request->invocation.module)
        return (request->kind == REQUEST_DESCRIBE || request->invocation.is_simulated ||
                open_device(worker, point, error)) &&
               serve_user_kernel(worker, request, reply);

    if (request->kind == REQUEST_PROFILE) return profile_variant(worker, request, &reply->profiled, error);

    Outcome *outcome = &reply->outcome;
    OpenLibrary library = {0};
    if (!open_device(worker, point, error) || !open_library(worker, point, &library, error)) return false;
    outcome->library = library.description;
    if (library.library && library.library->offloads && !library.library->offloads(error))
        outcome_refuse(outcome, REASON_HOST_FALLBACK, "%s", error->message);
    if (request->kind == REQUEST_OPEN && point->problem.op) ask_variant(worker, point, library.handle, outcome, error);
    if (request->kind == REQUEST_OPEN || outcome->reason != REASON_NONE) return true;

    const bool ok = point->kind == KIND_POINT ? measure_point(worker, point, request->method,
                                                              code_of(worker, point, library.handle), outcome, error)
                                              : measure_probe(worker, point, request->method, outcome, error);
    worker_rest(worker);
    return ok;
}

void worker_main(void) {
    // These reach the whole process group. The parent decides what they mean; a worker that died of one first would
    // look like a crash.
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    prctl(PR_SET_NAME, "gemmlab-worker");

    Worker worker = {.channel = CHILD_CHANNEL, .last_signal = SIGNAL_REPLY, .team = available_threads()};
    Error error = {0};
    const bool loaded = registry_load(&worker.registry, &error);
    Request request;
    while (loaded && read_all(worker.channel, &request, sizeof request)) {
        Reply reply;
        memset(&reply, 0, sizeof reply);
        reply.error.language = request.language;
        reply.ok = serve(&worker, &request, &reply);
        if (!reply.ok) report_bad_address(0, &worker);
        worker_signal(&worker, SIGNAL_REPLY);
        write_all(worker.channel, &reply, sizeof reply);
    }

    fixture_free(&worker.fixture);
    fixture_free(&worker.examined);
    FOR_EACH (library, &worker.libraries) library->library->close(library->handle);
    if (worker.backend) worker.backend->close(worker.backend);
    worker.backend = NULL;
    free(worker.libraries.items);
    free(worker.registry.items);
    exit(loaded ? EXIT_OK : (int)error_print(&error)); // from here, while report_bad_address can still read `worker`
}
