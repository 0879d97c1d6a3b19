#include "bench/lab/lab_run.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "bench/lab/board.h"
#include "bench/lab/slurm.h"
#include "bench/sweep/progress.h"
#include "core/clock.h"
#include "core/files.h"
#include "core/process.h"

// The lock lasts until `lock` is closed. A file system that cannot lock is no reason to refuse.
static bool claim_folder(const Lab *lab, int *lock, bool *locked, Error *error) {
    char *logs = new_string("%s/logs", lab->folder), *path = new_string("%s/lock", logs);
    bool ok = make_folder(lab->folder, error) && make_folder(logs, error) &&
              ((*lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) >= 0 || fail_to_write(path, error));
    *locked = ok && lock_file(*lock);
    if (ok && !*locked && errno == EWOULDBLOCK)
        ok = fail(error, EXIT_USAGE, "another `gemmlab lab` is using %s: wait for it to end", lab->settings->folder);
    free(logs);
    free(path);
    return ok;
}

// A machine that has kept us waiting too long still gets its chance for as long as any other is at work.
static bool worth_waiting(const Lab *lab) {
    FOR_EACH (node, &lab->nodes)
        if (node_is_active(node) && node->idle < lab->settings->wait) return true;
    return false;
}

static bool watch(Lab *lab, Board *board, Error *error) {
    for (double before = clock_seconds(); worth_waiting(lab) && !lab_interrupted(lab, 250);) {
        // Time spent suspended, or waiting for the engine, is not held against the machines.
        const double now = clock_seconds(), passed = fmin(now - before, 1);
        before = now;
        for (size_t i = 0; i < lab->nodes.count; i++) lab->nodes.items[i].idle += passed;
        if (!lab->settings->engine->watch(lab, error)) return false;
        FOR_EACH (node, &lab->nodes)
            if (node_is_active(node)) node_tally(node, lab->language);
        board_update(board, lab);
    }
    return true;
}

static void give_up(const Lab *lab, Node *node, bool overdue) {
    const Language language = lab->language;
    const ShortText wait = duration_text(language, lab->settings->wait);
    if (!overdue)
        node_end(node, NODE_STOPPED, "", language);
    else if (node->state == NODE_BUSY)
        node_end(node, NODE_BUSY, trf(language, "%s; waited %s (see --wait)", node->cause.text, wait.text).text,
                 language);
    else
        node_end(node, NODE_HUNG, trf(language, "no new row in %s (see --wait)", wait.text).text, language);
}

static bool work(Lab *lab, Error *error) {
    const Engine *engine = lab->settings->engine;
    lab->stops = signals_not_ignored((const int[]){SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE, 0});
    sigset_t old_mask;
    sigprocmask(SIG_BLOCK, &lab->stops, &old_mask);
    Board board = board_new(lab);
    const bool ok = engine->start(lab, error) && watch(lab, &board, error);
    board_close(&board);
    engine->stop(lab);
    FOR_EACH (node, &lab->nodes)
        if (node_is_active(node)) give_up(lab, node, ok && !lab->signal);
    lab_interrupted(lab, 0); // a second Ctrl-C, while the jobs were being cancelled, need not cost the closing table
    sigprocmask(SIG_SETMASK, &old_mask, NULL);
    return ok;
}

bool lab_run(Lab *lab, Error *error) {
    int lock = -1;
    bool locked = false;
    const bool claimed = claim_folder(lab, &lock, &locked, error);
    if (claimed) slurm_cancel_orphans(lab, locked);
    bool ok = claimed;
    for (const Node *node = lab->nodes.items; ok && node < lab->nodes.items + lab->nodes.count; node++)
        ok = !node_is_active(node) || node_open_files(node, error);
    ok = ok && (!worth_waiting(lab) || work(lab, error));
    for (size_t i = 0; claimed && i < lab->nodes.count; i++) node_close_files(&lab->nodes.items[i]);
    if (lock >= 0) close(lock);
    return ok;
}
