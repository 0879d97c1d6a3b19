#include "bench/worker/supervisor.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/command_line.h"
#include "core/files.h"
#include "core/process.h"
#include "cpu/topology.h"

// Our own code gets this long between launches: to start a driver, or to make and check many gigabytes.
static const double CHECKING_SECONDS = 900, EXIT_SECONDS = 10;

WorkerKind worker_kind_of(const Registry *registry, const Point *point) {
    if (point->device == DEVICE_GPU) return (WorkerKind)(WORKER_FIRST_GPU + point->gpu);
    return point->kind == KIND_POINT && registry->items[point->index].family->library ? WORKER_CPU_LIBRARY
                                                                                      : WORKER_OPENMP;
}

bool supervisor_open(Supervisor *supervisor, Error *error) {
    // If the user has set OMP_PROC_BIND, this process is pinned to one core already, and workers would inherit that.
    const cpu_set_t allowed = allowed_cpus();
    sched_setaffinity(0, sizeof allowed, &allowed);

    const sigset_t mask = signals_not_ignored((const int[]){SIGINT, SIGTERM, SIGHUP, 0});
    *supervisor = (Supervisor){.signals = signalfd(-1, &mask, SFD_CLOEXEC)};
    sigprocmask(SIG_BLOCK, &mask, &supervisor->old_mask);
    return supervisor->signals >= 0 || fail(error, EXIT_INTERNAL, "cannot start %s (%s)", "signalfd", strerror(errno));
}

static const char *const *worker_environment(WorkerKind kind) {
    static const char *const pinned[] = {"OMP_PROC_BIND=spread", "OMP_PLACES=cores", NULL};
    static const char *const unpinned[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", NULL};
    if (kind != WORKER_OPENMP) return unpinned;
    for (const char *const *name = unpinned; *name; name++)
        if (getenv(*name)) return NULL; // the user has chosen
    return pinned;
}

// A new program, not just a fork: OpenMP hangs in the child of a process that has used it.
static bool start_worker(Supervisor *supervisor, WorkerKind kind, Error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, EXIT_INTERNAL, "cannot start %s (%s)", "socketpair", strerror(errno));

    CommandLine line = {0};
    if (supervisor->launcher) command_add_all(&line, supervisor->launcher);
    command_add(&line, supervisor->launcher ? "/proc/%d/exe" : "/proc/self/exe", (int)getpid());
    command_add(&line, WORKER_COMMAND);
    const Command command = {.arguments = command_words(&line),
                             .settings = worker_environment(kind),
                             .output = supervisor->output ? supervisor->output : STDERR_FILENO,
                             .errors = supervisor->errors,
                             .channel = ends[1]};
    pid_t worker = 0;
    const bool ok = process_start(&command, &worker, error);
    lines_free(&line);
    close(ends[1]);
    if (!ok) {
        close(ends[0]);
        return false;
    }
    supervisor->worker = worker;
    supervisor->channel = ends[0];
    supervisor->kind = kind;
    return true;
}

// Returns its status, which is its own if it had died already.
static int kill_worker(Supervisor *supervisor) {
    kill(supervisor->worker, SIGKILL);
    const int status = process_wait(supervisor->worker);
    close(supervisor->channel);
    supervisor->worker = 0;
    return status;
}

// Time is counted in short waits rather than by the clock, so that a sweep that is suspended does not wake to a
// missed deadline.
bool supervisor_await(Supervisor *supervisor, int descriptor, double seconds) {
    struct pollfd watched[] = {{supervisor->signals, POLLIN, 0}, {descriptor, POLLIN, 0}};
    while (seconds > 0 && !supervisor->interrupted_by) {
        const double slice = fmin(seconds, 0.25);
        seconds -= slice;
        if (poll(watched, COUNT(watched), (int)ceil(1e3 * slice)) <= 0) continue;
        struct signalfd_siginfo signal;
        if (!watched[0].revents || !read_all(supervisor->signals, &signal, sizeof signal)) return true;
        supervisor->interrupted_by = (int)signal.ssi_signo;
    }
    return false;
}

bool supervisor_interrupted(Supervisor *supervisor) {
    sigset_t pending;
    if (sigpending(&pending) == 0 && !sigisemptyset(&pending)) supervisor_await(supervisor, -1, 1e-3);
    return supervisor->interrupted_by;
}

static RequestStatus await_reply(Supervisor *supervisor, double timeout, Reply *reply) {
    Error *error = &reply->error;
    for (Signal signal = SIGNAL_CHECKING;;) {
        const double limit = signal == SIGNAL_LAUNCHING ? timeout : fmax(timeout, CHECKING_SECONDS);
        if (!supervisor_await(supervisor, supervisor->channel, limit + SIGNAL_SECONDS)) {
            kill_worker(supervisor);
            error_set(error, EXIT_FINDING, "it was stopped after %.3g s", limit);
            return REQUEST_TIMED_OUT;
        }
        if (!read_all(supervisor->channel, &signal, sizeof signal)) break;
        reply->bad_address |= signal == SIGNAL_BAD_ADDRESS;
        if (signal != SIGNAL_REPLY) continue;
        Reply received;
        if (!read_all(supervisor->channel, &received, sizeof received)) break;
        received.bad_address = reply->bad_address;
        *reply = received;
        return reply->ok ? REQUEST_OK : REQUEST_FAILED;
    }
    // The worker has died. If someone is killing us all, let that happen before it is recorded as a crash.
    supervisor_await(supervisor, -1, 0.1);
    error_set(error, EXIT_INTERNAL, "the worker ended with %s", process_status_text(kill_worker(supervisor)).text);
    return REQUEST_FAILED;
}

RequestStatus supervisor_ask(Supervisor *supervisor, WorkerKind kind, const Request *request, double timeout,
                             Reply *reply) {
    reply->error = (Error){.language = request->language};
    reply->bad_address = false;
    if (supervisor->kind != kind) supervisor_dismiss(supervisor);
    if (!supervisor->worker && !start_worker(supervisor, kind, &reply->error)) return REQUEST_ABORTED;
    send(supervisor->channel, request, sizeof *request, MSG_NOSIGNAL); // if the worker is gone, waiting shows it

    const RequestStatus status = await_reply(supervisor, timeout, reply);
    if (!supervisor->interrupted_by) return status;
    error_set(&reply->error, EXIT_INTERNAL, "interrupted");
    return REQUEST_ABORTED;
}

// It gets a moment to end by itself, since a profiler writes its findings then.
void supervisor_dismiss(Supervisor *supervisor) {
    if (!supervisor->worker) return;
    shutdown(supervisor->channel, SHUT_WR);
    supervisor_await(supervisor, supervisor->channel, EXIT_SECONDS);
    kill_worker(supervisor);
}

void supervisor_close(Supervisor *supervisor) {
    supervisor_dismiss(supervisor);
    if (supervisor->signals >= 0) close(supervisor->signals);
    sigprocmask(SIG_SETMASK, &supervisor->old_mask, NULL);
}
