#include "bench/lab/slurm.h"

#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/lab/slurm_commands.h"
#include "bench/lab/slurm_files.h"
#include "bench/lab/tool.h"
#include "core/clock.h"
#include "core/hash.h"
#include "core/prefix.h"

typedef struct {
    char name[32];
    uint64_t *numbers; // each node's job, or 0 if it has none or that has ended
    double started, last_asked;
    bool acknowledged; // the user has been told that a signal was heard
} Jobs;

// A line of squeue's or sinfo's.
typedef struct {
    const char *name, *state, *reason;
} Listing;

static Listing split_listing(char *line) {
    const char *name = strsep(&line, "|"), *state = strsep(&line, "|");
    return (Listing){name, state ? state : "", line ? line : ""};
}

// Takes over the command.
static bool ask(CommandLine command, Watcher watcher, Lines *answer, Error *error) {
    CommandLine environment = slurm_environment();
    const bool ok = tool_run(&command, command_words(&environment), watcher, answer, error);
    lines_free(&environment);
    lines_free(&command);
    return ok;
}

static bool is_interrupted(void *lab) { return lab_interrupted(lab, 0); }

// As a watcher it never gives up, since an abandoned sbatch could submit its job after the rest were cancelled.
static bool acknowledge_signal(void *context) {
    Lab *lab = context;
    Jobs *jobs = lab->engine_state;
    if (!jobs->acknowledged && lab_interrupted(lab, 0)) {
        say(lab->language, "Cancelling this lab's jobs (%s).", jobs->name);
        jobs->acknowledged = true;
    }
    return false;
}

// A star marks a machine that does not answer.
static bool is_down(const char *state) {
    static const char *const states[] = {"down", "drain", "fail", "future", "inval"};
    for (size_t i = 0; i < COUNT(states); i++)
        if (starts_with(state, states[i])) return true;
    return strchr(state, '*');
}

// Slurm would keep a job for such a machine in the queue for ever. If sinfo fails, --wait still ends that.
static void find_down_nodes(Lab *lab) {
    Lines lines = {0};
    ask(sinfo_command(lab), (Watcher){is_interrupted, lab}, &lines, &(Error){0});
    for (size_t i = 0; i < lines.count; i++) {
        const Listing listing = split_listing(lines.items[i]);
        Node *node = lab_find(lab, listing.name);
        if (node && node->state < NODE_RUNNING && is_down(listing.state))
            node_set(node, NODE_DOWN,
                     trf(lab->language, "Slurm lists it as %s (%s)", listing.state,
                         strcmp(listing.reason, "none") == 0 ? "Not responding" : listing.reason)
                         .text);
    }
    lines_free(&lines);
}

static uint64_t submit(Lab *lab, const Jobs *jobs, Node *node) {
    Lines lines = {0};
    Error error = {.language = lab->language};
    uint64_t number = 0;
    if (ask(sbatch_command(lab, node, jobs->name), (Watcher){acknowledge_signal, lab}, &lines, &error)) {
        number = lines.count ? strtoull(lines.items[lines.count - 1], NULL, 10) : 0;
        if (!number) error_set(&error, EXIT_INTERNAL, "sbatch gave no job number: check --sbatch");
    }
    if (!number) node_set(node, NODE_FAILED, error.message);
    lines_free(&lines);
    return number;
}

static bool start(Lab *lab, Error *error) {
    Jobs *jobs = lab->engine_state = allocate(1, sizeof *jobs);
    *jobs = (Jobs){.numbers = allocate(lab->nodes.count, sizeof *jobs->numbers), .started = clock_seconds()};
    const uint64_t bits = mix(mix((uint64_t)time(NULL), (uint64_t)(1e9 * jobs->started)), (uint64_t)getpid());
    snprintf(jobs->name, sizeof jobs->name, "gemmlab-%012llx", (unsigned long long)(bits >> 16));
    if (!slurm_write_files(lab, jobs->name, error)) return false;
    find_down_nodes(lab);
    for (size_t i = 0; i < lab->nodes.count && !lab_interrupted(lab, 0); i++)
        if (node_is_active(&lab->nodes.items[i])) jobs->numbers[i] = submit(lab, jobs, &lab->nodes.items[i]);
    return true;
}

static bool has_ended(const char *state) {
    static const char *const states[] = {"COMPLETED", "FAILED",    "CANCELLED", "TIMEOUT",      "NODE_FAIL",
                                         "PREEMPTED", "BOOT_FAIL", "DEADLINE",  "OUT_OF_MEMORY"};
    for (size_t i = 0; i < COUNT(states); i++)
        if (strcmp(state, states[i]) == 0) return true;
    return false;
}

// `state` is NULL for a job that Slurm has forgotten.
static void end_job(const Lab *lab, Node *node, unsigned long long number, const char *state) {
    const Language language = lab->language;
    struct stat log;
    String ending = trf(language, "job %llu ended as %s", number, state ? state : "?");
    if (state && strcmp(state, "FAILED") == 0 && (stat(node->log, &log) != 0 || log.st_size == 0))
        ending = trf(language, "job %llu failed without a word: the machines must share the results folder", number);
    NodeState outcome = NODE_FAILED;
    if (state && strcmp(state, "NODE_FAIL") == 0) outcome = NODE_DOWN;
    if (state && strcmp(state, "COMPLETED") == 0) outcome = NODE_DONE;
    node_end(node, outcome, ending.text, language);
}

static void follow_job(const Lab *lab, Node *node, uint64_t *number, const Listing *job) {
    if (!job || has_ended(job->state)) {
        if (node_is_active(node)) end_job(lab, node, *number, job ? job->state : NULL);
        *number = 0;
    } else if (strcmp(job->state, "PENDING") != 0) {
        if (node->state != NODE_FAILED) node_set(node, NODE_RUNNING, "");
    } else if (node_is_active(node) && strcmp(job->reason, "None") != 0) {
        node_set(node, NODE_BUSY, trf(lab->language, "job %s is in the queue (%s)", job->name, job->reason).text);
    }
}

// If Slurm gives no answer, nothing is known to have changed.
static void follow_jobs(Lab *lab, const Jobs *jobs) {
    Lines lines = {0};
    const bool answered = ask(squeue_command(jobs->name), (Watcher){is_interrupted, lab}, &lines, &(Error){0});
    Listing *listed = allocate(lines.count, sizeof *listed);
    for (size_t i = 0; i < lines.count; i++) listed[i] = split_listing(lines.items[i]);
    for (size_t i = 0; answered && i < lab->nodes.count; i++) {
        const Listing *job = NULL;
        for (size_t j = 0; j < lines.count; j++)
            if (strtoull(listed[j].name, NULL, 10) == jobs->numbers[i]) job = &listed[j];
        if (jobs->numbers[i]) follow_job(lab, &lab->nodes.items[i], &jobs->numbers[i], job);
    }
    free(listed);
    lines_free(&lines);
}

// The controller serves a whole cluster, so it is asked less often as time goes on.
static bool watch(Lab *lab, Error *error) {
    (void)error;
    Jobs *jobs = lab->engine_state;
    const double now = clock_seconds();
    if (now - jobs->last_asked < fmin(0.5 + (now - jobs->started) / 10, fmin(10, lab->settings->wait / 2))) return true;
    follow_jobs(lab, jobs);
    bool queued = false;
    FOR_EACH (node, &lab->nodes) queued = queued || node->state < NODE_RUNNING;
    if (queued) find_down_nodes(lab);
    jobs->last_asked = clock_seconds();
    return true;
}

static bool is_past(void *deadline) { return clock_seconds() > *(const double *)deadline; }

static bool any_job_is_left(const char *name, Watcher watcher) {
    Lines lines = {0};
    bool left = false;
    ask(squeue_command(name), watcher, &lines, &(Error){0});
    for (size_t i = 0; i < lines.count; i++) left = left || !has_ended(split_listing(lines.items[i]).state);
    lines_free(&lines);
    return left;
}

// It waits a little for the jobs' last rows. Their record stays if they may be left.
static void cancel(const Lab *lab, const char *name) {
    Lines lines = {0};
    Error error = {.language = lab->language};
    if (ask(scancel_command(name), (Watcher){0}, &lines, &error)) {
        slurm_remove_record(lab, name);
        double deadline = clock_seconds() + 10;
        while (!is_past(&deadline) && any_job_is_left(name, (Watcher){is_past, &deadline})) poll(NULL, 0, 500);
    } else {
        say(lab->language, "Jobs may be left (%s). To cancel them: scancel --name=%s", error.message, name);
    }
    lines_free(&lines);
}

// It cancels even if it knows of no job: an sbatch that timed out may have submitted one.
static void stop(Lab *lab) {
    Jobs *jobs = lab->engine_state;
    acknowledge_signal(lab);
    cancel(lab, jobs->name);
    free(jobs->numbers);
    free(jobs);
}

void slurm_cancel_orphans(const Lab *lab, bool locked) {
    Lines names = slurm_recorded_names(lab);
    for (size_t i = 0; i < names.count; i++) {
        if (locked) {
            say(lab->language, "Cancelling the jobs that an earlier lab left (%s).", names.items[i]);
            cancel(lab, names.items[i]);
        } else {
            say(lab->language, "Jobs may be left (%s). To cancel them: scancel --name=%s",
                tr(lab->language, "this folder cannot be locked, so their lab may still be running"), names.items[i]);
        }
    }
    lines_free(&names);
}

static void print(const Lab *lab) {
    FOR_EACH (node, &lab->nodes) {
        if (!node_is_active(node)) continue;
        CommandLine command = sbatch_command(lab, node, "gemmlab-ID");
        command_print(&command);
        lines_free(&command);
    }
}

const Engine slurm_engine = {
    .programs = (const char *const[]){"sbatch", "squeue", "sinfo", "scancel", "scontrol", NULL},
    .advice = TR("run this on the cluster's login node, or use --ssh"),
    .expander = (const char *const[]){"scontrol", "show", "hostnames", NULL},
    .print = print,
    .start = start,
    .watch = watch,
    .stop = stop,
};
