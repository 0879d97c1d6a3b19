#include "bench/worker/measure/worker.h"

#include "core/clock.h"
#include "core/files.h"

void worker_signal(Worker *worker, Signal signal) {
    // A signal wakes the parent, which would disturb short launches if each had one.
    const double now = clock_seconds();
    if (signal == worker->last_signal && signal != SIGNAL_REPLY && now - worker->last_signal_time < SIGNAL_SECONDS)
        return;
    worker->last_signal = signal;
    worker->last_signal_time = now;
    write_all(worker->channel, &signal, sizeof signal);
}

void worker_rest(Worker *worker) {
    worker_signal(worker, SIGNAL_CHECKING); // or the rest would count against the last launch's timeout
    worker->backend->rest(worker->backend);
}

bool outcome_refuse(Outcome *outcome, Reason reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(outcome->note, sizeof outcome->note, format, arguments);
    va_end(arguments);
    outcome->reason = reason;
    return false;
}

Job worker_job(const Worker *worker, const Point *point, void *library) {
    Job job = worker->backend->job;
    job.m = point->problem.shape.m;
    job.n = point->problem.shape.n;
    job.k = shape_k(point->problem.shape);
    job.block = point->block;
    job.threads = point->threads;
    job.library = library;
    return job;
}
