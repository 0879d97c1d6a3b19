// Linked into a copy of the program, this answers for a GPU's worker. The GPU skips every point, and its driver is
// broken while the file $GATES/driver.broken exists.
#include <stdlib.h>
#include <unistd.h>

#include "bench/worker/supervisor.h"

// The linker's --wrap sends every call of supervisor_ask to the first, and gives the true one as the second.
__typeof__(supervisor_ask) fake_ask __asm__("__wrap_supervisor_ask"), real_ask __asm__("__real_supervisor_ask");

static bool driver_works(Error *error) {
    char *path = new_string("%s/driver.broken", getenv("GATES"));
    const bool broken = access(path, F_OK) == 0;
    free(path);
    return !broken || fail(error, EXIT_MISSING, "CUDA finds no GPU (driver and library versions differ)");
}

RequestStatus fake_ask(Supervisor *supervisor, WorkerKind kind, const Request *request, double timeout, Reply *reply) {
    if (request->point.device != DEVICE_GPU) return real_ask(supervisor, kind, request, timeout, reply);
    reply->error = (Error){.language = request->language};
    if (!driver_works(&reply->error)) return REQUEST_FAILED;
    if (request->kind == REQUEST_SURVEY)
        reply->survey = (Survey){.count = 1, .gpus = {{.name = "Fake GPU", .uuid = "GPU-fake"}}, .has_nvml = true};
    else
        reply->outcome = (Outcome){.reason = request->kind == REQUEST_MEASURE ? REASON_UNSUPPORTED : REASON_NONE};
    return REQUEST_OK;
}
