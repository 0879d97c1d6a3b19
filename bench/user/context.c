#include "bench/user/context.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Without --timeout, a launch gets a few seconds, and as many more as a slow CPU would need.
static const double LEAST_SECONDS = 5, SLOW_CPU_FLOPS = 1e8, SLOW_GPU_FLOPS = 1e10;
// The simulator has limits of its own, so its deadline is only for the host code.
static const double SIMULATOR_SECONDS = 20, LONG_SIMULATION_SECONDS = 900, MAIN_SECONDS = 3;
enum { LOG_LIMIT = 1 << 16 };

// Bytes of the jobs' lock file. Every running job shares the machine's, and a job that has the GPU's has that one too.
typedef enum { LOCK_MACHINE, LOCK_GPU } JobLock;

static void set_lock(const CheckContext *context, JobLock lock, short type) {
    if (context->turns) fcntl(context->turns, F_SETLKW, &(struct flock){.l_type = type, .l_start = lock, .l_len = 1});
}

// Many processes whose kernels fault at once can hang a card until it is reset. So jobs use the GPU one at a time, and
// a worker that has failed is gone before the next job's turn.
static RequestStatus ask_worker(const CheckContext *context, const Request *request, double timeout, Reply *reply) {
    const bool on_gpu = request->point.device == DEVICE_GPU;
    const WorkerKind kind = on_gpu ? (WorkerKind)(WORKER_FIRST_GPU + request->point.gpu) : WORKER_OPENMP;
    if (on_gpu && !request->invocation.is_simulated) set_lock(context, LOCK_GPU, F_WRLCK);
    const RequestStatus status = supervisor_ask(context->supervisor, kind, request, timeout, reply);
    if (status == REQUEST_FAILED) supervisor_dismiss(context->supervisor);
    set_lock(context, LOCK_GPU, F_UNLCK);
    return status;
}

CheckContext context_open(Supervisor *supervisor, int gpu, double timeout) {
    CheckContext context = {supervisor, host_describe(), gpu, .timeout = timeout};
    context.discard = open("/dev/null", O_WRONLY | O_CLOEXEC);
    context.log = memfd_create("log", MFD_CLOEXEC);
    fcntl(context.log, F_SETFL, O_APPEND);
    supervisor_dismiss(supervisor);
    supervisor->output = context.discard > 0 ? context.discard : 0;
    supervisor->errors = context.log > 0 ? context.log : 0;
    return context;
}

bool context_capability(CheckContext *context, int *capability, Error *error) {
    if (!context->surveyed && context->gpu < 0) {
        context->no_gpu.language = error->language;
        error_set(&context->no_gpu, EXIT_USAGE, "--device none leaves the GPU out: drop it, or choose CPU variants");
    } else if (!context->surveyed) {
        Reply reply;
        const Request request = {REQUEST_SURVEY, {KIND_CEILING, DEVICE_GPU, context->gpu}, .language = error->language};
        const RequestStatus status = ask_worker(context, &request, 0, &reply);
        context->no_gpu = reply.error;
        if (status == REQUEST_ABORTED) return *error = reply.error, false;
        if (status == REQUEST_OK && context->gpu < reply.survey.count)
            context->survey = reply.survey;
        else if (status == REQUEST_OK)
            error_set(&context->no_gpu, EXIT_MISSING,
                      "there is no GPU %d: this machine's are numbered 0 to %d (see `gemmlab info`)", context->gpu,
                      reply.survey.count - 1);
    }
    context->surveyed = true;
    *capability = context->survey.count ? context->survey.gpus[context->gpu].card.capability : 0;
    return true;
}

// What workers have written to stderr since the last request began.
static char *context_log(const CheckContext *context) {
    char *text = allocate(LOG_LIMIT + 1, 1);
    return pread(context->log, text, LOG_LIMIT, 0) < 0 ? memset(text, 0, 1) : text;
}

static void append_last_log_line(const CheckContext *context, Error *error) {
    char *log = context_log(context), *end = log + strlen(log);
    while (end > log && end[-1] == '\n') *--end = '\0';
    const char *line = strrchr(log, '\n');
    if (*log) append_text(error->message, sizeof error->message, "; %.200s", line ? line + 1 : log);
    free(log);
}

double context_deadline(const CheckContext *context, bool on_gpu, double flops) {
    return context->timeout > 0 ? context->timeout : LEAST_SECONDS + flops / (on_gpu ? SLOW_GPU_FLOPS : SLOW_CPU_FLOPS);
}

RequestStatus context_ask(CheckContext *context, const Request *request, Reply *reply) {
    const Point *point = &request->point;
    const bool on_gpu = point->device == DEVICE_GPU;
    double timeout = context_deadline(context, on_gpu, point->problem.op ? problem_work(point->problem) : 0);
    if (request->invocation.is_simulated)
        timeout = request->runs_all_blocks ? LONG_SIMULATION_SECONDS : SIMULATOR_SECONDS;
    if (request->kind == REQUEST_MAIN) timeout = MAIN_SECONDS;
    const bool cleared = ftruncate(context->log, 0) == 0;
    const RequestStatus status = ask_worker(context, request, timeout, reply);
    if (status != REQUEST_FAILED) return status;
    if (cleared) append_last_log_line(context, &reply->error);
    return reply->error.status == EXIT_USAGE || reply->error.status == EXIT_MISSING ? REQUEST_ABORTED : status;
}

void context_take_turn(const CheckContext *context, bool alone) {
    set_lock(context, LOCK_MACHINE, F_UNLCK);
    set_lock(context, LOCK_MACHINE, alone ? F_WRLCK : F_RDLCK);
}

void context_close(CheckContext *context) {
    if (!context->discard) return;
    supervisor_dismiss(context->supervisor);
    context->supervisor->output = context->supervisor->errors = 0;
    close(context->discard);
    close(context->log);
    context->discard = context->log = 0;
}
