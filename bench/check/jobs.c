#include "bench/check/jobs.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/list.h"
#include "core/process.h"

// The most jobs whose output may wait to be printed behind a slow job. Each keeps two files open.
enum { MOST_WAITING = 256 };

typedef struct {
    Error error;
    bool ok;
    max_align_t result[];
} JobOutcome;

typedef struct {
    pid_t process; // or 0, once it has ended
    int status;
    int printed[2];      // its stdout and its stderr
    JobOutcome *outcome; // shared with it
} Process;

// Where stdout and stderr lead to one place, a job's two go to one file too, which keeps their order.
static bool streams_are_joined(void) {
    struct stat out, errors;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &errors) == 0 && out.st_dev == errors.st_dev &&
           out.st_ino == errors.st_ino;
}

static bool start(const Jobs *jobs, size_t number, int turns, Process *job, Error *error) {
    *job = (Process){.printed = {memfd_create("stdout", MFD_CLOEXEC), memfd_create("stderr", MFD_CLOEXEC)}};
    job->outcome =
        mmap(NULL, sizeof(JobOutcome) + jobs->result_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(NULL);
    if (job->printed[0] < 0 || job->printed[1] < 0 || job->outcome == MAP_FAILED || (job->process = fork()) < 0)
        return job->process = 0, fail(error, EXIT_INTERNAL, "cannot start %s (%s)", "a job", strerror(errno));
    if (job->process > 0) return true;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(job->printed[!streams_are_joined()], STDERR_FILENO);
    dup2(job->printed[0], STDOUT_FILENO);
    job->outcome->error.language = error->language;
    job->outcome->ok = jobs->run(jobs->context, number, turns, job->outcome->result, &job->outcome->error);
    fflush(NULL);
    _exit(EXIT_OK);
}

static void print_from(int file, FILE *stream) {
    char bytes[4096];
    ssize_t count = 0;
    for (off_t offset = 0; (count = pread(file, bytes, sizeof bytes, offset)) > 0; offset += count)
        fwrite(bytes, 1, (size_t)count, stream);
    fflush(stream);
    close(file);
}

static bool finish(const Jobs *jobs, size_t number, Process *job, Error *error) {
    print_from(job->printed[0], stdout);
    print_from(job->printed[1], stderr);
    if (WIFSIGNALED(job->status)) raise(WTERMSIG(job->status));
    if (!job->outcome->ok) *error = job->outcome->error;
    const bool ok = job->outcome->ok && jobs->finish(jobs->context, number, job->outcome->result, error);
    munmap(job->outcome, sizeof(JobOutcome) + jobs->result_bytes);
    return ok;
}

static void await_any(Process *first, Process *end) {
    int status = 0;
    const pid_t ended = wait(&status);
    for (Process *job = first; job < end; job++)
        if (job->process == ended) job->process = 0, job->status = status;
}

bool jobs_run(const Jobs *jobs, Error *error) {
    Process *all = allocate(jobs->count, sizeof *all);
    const int turns = memfd_create("turns", MFD_CLOEXEC);
    size_t started = 0, finished = 0;
    bool ok = true;
    while (ok && finished < jobs->count) {
        size_t running = 0;
        for (size_t i = finished; i < started; i++) running += all[i].process != 0;
        if (finished < started && !all[finished].process)
            ok = finish(jobs, finished, &all[finished], error), finished++;
        else if (started < jobs->count && running < jobs->at_once && started - finished < MOST_WAITING)
            ok = start(jobs, started, turns, &all[started], error), started++;
        else
            await_any(all + finished, all + started);
    }
    for (Process *job = all + finished; job < all + started; job++)
        if (job->process) kill(job->process, SIGTERM), process_wait(job->process);
    close(turns);
    free(all);
    return ok;
}
