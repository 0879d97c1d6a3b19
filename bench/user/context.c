#include "bench/user/context.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Without --timeout, a launch gets a few seconds, and as many more as a slow CPU would need.
static const double LEAST_SECONDS = 5, SLOW_CPU_FLOPS = 1e8, SLOW_GPU_FLOPS = 1e10;
enum { LOG_LIMIT = 1 << 16 };

Rig rig_open(Supervisor *supervisor, int gpu, double timeout) {
    Rig rig = {supervisor,
               host_describe(),
               gpu,
               timeout,
               .discard = open("/dev/null", O_WRONLY | O_CLOEXEC),
               .log = memfd_create("log", MFD_CLOEXEC)};
    fcntl(rig.log, F_SETFL, O_APPEND);
    supervisor_dismiss(supervisor);
    supervisor->output = rig.discard > 0 ? rig.discard : 0;
    supervisor->errors = rig.log > 0 ? rig.log : 0;
    return rig;
}

bool rig_capability(Rig *rig, int *capability, Error *error) {
    if (!rig->surveyed && rig->gpu < 0) {
        rig->no_gpu.language = error->language;
        error_set(&rig->no_gpu, EXIT_USAGE, "--device none leaves the GPU out: drop it, or choose CPU variants");
    } else if (!rig->surveyed) {
        Reply reply;
        const Request request = {REQUEST_SURVEY, {KIND_CEILING, DEVICE_GPU, rig->gpu}, .language = error->language};
        const Asked asked = supervisor_ask(rig->supervisor, (Lane)(LANE_FIRST_GPU + rig->gpu), &request, 0, &reply);
        rig->no_gpu = reply.error;
        if (asked == ASKED_STOP) return *error = reply.error, false;
        if (asked == ASKED_OK && rig->gpu < reply.survey.count)
            rig->survey = reply.survey;
        else if (asked == ASKED_OK)
            error_set(&rig->no_gpu, EXIT_MISSING,
                      "there is no GPU %d: this machine's are numbered 0 to %d (see `gemmlab info`)", rig->gpu,
                      reply.survey.count - 1);
    }
    rig->surveyed = true;
    *capability = rig->survey.count ? rig->survey.gpus[rig->gpu].card.capability : 0;
    return true;
}

char *rig_log(const Rig *rig) {
    char *text = allocate(LOG_LIMIT + 1, 1);
    return pread(rig->log, text, LOG_LIMIT, 0) < 0 ? memset(text, 0, 1) : text;
}

static void add_last_words(const Rig *rig, Error *error) {
    char *log = rig_log(rig), *end = log + strlen(log);
    while (end > log && end[-1] == '\n') *--end = '\0';
    const char *line = strrchr(log, '\n');
    if (*log) append_text(error->message, sizeof error->message, "; %.200s", line ? line + 1 : log);
    free(log);
}

Asked rig_ask(Rig *rig, const Request *request, Reply *reply) {
    const Point *point = &request->point;
    const bool on_gpu = point->device == DEVICE_GPU;
    const double flops = point->problem.op ? problem_flops(point->problem) : 0;
    const double timeout =
        rig->timeout > 0 ? rig->timeout : LEAST_SECONDS + flops / (on_gpu ? SLOW_GPU_FLOPS : SLOW_CPU_FLOPS);
    const bool cleared = ftruncate(rig->log, 0) == 0;
    const Asked asked = supervisor_ask(rig->supervisor, on_gpu ? (Lane)(LANE_FIRST_GPU + point->gpu) : LANE_OPENMP,
                                       request, timeout, reply);
    if (asked != ASKED_FAILED) return asked;
    supervisor_dismiss(rig->supervisor);
    if (cleared) add_last_words(rig, &reply->error);
    return asked;
}

void rig_close(Rig *rig) {
    if (!rig->discard) return;
    supervisor_dismiss(rig->supervisor);
    rig->supervisor->output = rig->supervisor->errors = 0;
    close(rig->discard);
    close(rig->log);
    rig->discard = rig->log = 0;
}
