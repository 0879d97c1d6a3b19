#include "bench/lab/node.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/lab/cause.h"
#include "core/files.h"
#include "core/results_read.h"

Node node_new(const char *folder, const char *name) {
    return (Node){new_string("%s", name), new_string("%s/%s.csv", folder, name),
                  new_string("%s/logs/%s.log", folder, name), new_string("%s/logs/%s.partial", folder, name)};
}

static bool count_rows(Node *node, const char *bytes, size_t size, Error *error) {
    const char *last = memrchr(bytes, '\n', size); // what follows it is still being written, or was torn
    RowSet set = {0};
    const bool ok = !last || results_read(node->results, bytes, (size_t)(last + 1 - bytes), &set, error);
    if (set.rows.count > node->rows) node->idle = 0;
    node->rows = set.rows.count;
    node->faults = node->timeouts = 0;
    FOR_EACH (row, &set.rows) {
        node->faults += status_is_finding(row->status);
        node->timeouts += row->status == STATUS_TIMEOUT;
    }
    if (set.rows.count) {
        const Row *newest = &set.rows.items[set.rows.count - 1];
        node->planned = newest->planned < 1e9 ? (size_t)newest->planned : node->rows + 1; // NAN if it does not say
        free(node->sweep);
        node->sweep = new_string("%s", newest->sweep);
    }
    row_set_free(&set);
    return ok;
}

// The file is opened each time, since that is when NFS asks the server what has changed.
void node_tally(Node *node, Language language) {
    const int file = open(node->results, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    struct stat facts;
    if (fstat(file, &facts) == 0 && facts.st_size != node->size) {
        const size_t size = facts.st_size < RESULTS_FILE_LIMIT ? (size_t)facts.st_size : RESULTS_FILE_LIMIT;
        char *bytes = allocate(size, 1);
        Error error = {.language = language};
        if (read_all(file, bytes, size)) {
            node->size = facts.st_size;
            if (!count_rows(node, bytes, size, &error)) node_set(node, NODE_FAILED, error.message);
        }
        free(bytes);
    }
    close(file);
}

void node_recall(Node *node, Language language) {
    node_tally(node, language);
    if (!node_has_every_row(node)) return;
    const Omissions omissions = cause_of_omissions(node->log);
    if (omissions.partial || access(node->mark, F_OK) == 0)
        node->partial_rows = node->rows;
    else
        node_set(node, NODE_DONE, omissions.text.text);
}

static bool touch(const char *path, int flags, Error *error) { return write_file(path, flags, 0666, "", error); }

// Over NFS, a file that another machine creates can stay unseen for a minute.
bool node_open_files(const Node *node, Error *error) {
    if (!node->partial_rows) unlink(node->mark);
    return (!node->partial_rows || touch(node->mark, 0, error)) && touch(node->results, 0, error) &&
           touch(node->log, O_TRUNC, error);
}

void node_close_files(const Node *node) {
    if (node->state == NODE_DONE) unlink(node->mark);
    const int file = open(node->results, O_RDWR | O_CLOEXEC);
    if (file < 0) return;
    const bool in_use = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!in_use && lseek(file, 0, SEEK_END) == 0) unlink(node->results);
    close(file);
}

void node_log(const Node *node, const char *line) {
    char *text = new_string("%s\n", line);
    write_file(node->log, O_APPEND, 0666, text, &(Error){0}); // a full disk shows soon enough, at the next row
    free(text);
}

void node_set(Node *node, NodeState state, const char *cause) {
    if (state == NODE_RUNNING && node->state != NODE_RUNNING) node->idle = 0;
    node->state = state;
    node->cause = stringf("%s", cause);
    for (char *c = node->cause.text; *c; c++) // another machine's words must not steer the terminal
        if ((unsigned char)*c < ' ') *c = ' ';
}

void node_end(Node *node, NodeState state, const char *ending, Language language) {
    node_tally(node, language);
    const Omissions omissions = cause_of_omissions(node->log);
    // A partial machine's old rows prove nothing unless this run got as far as making its plan.
    const bool planned = state == NODE_DONE || omissions.partial || node->rows > node->partial_rows;
    if (node_has_every_row(node) && planned) {
        node_set(node, omissions.partial ? NODE_PARTIAL : NODE_DONE, omissions.text.text);
        return;
    }
    const String cause = cause_of_failure(node->log, language);
    node_set(node, state == NODE_DONE ? NODE_FAILED : state, *cause.text ? cause.text : ending);
}

void node_free(Node *node) {
    free(node->name);
    free(node->results);
    free(node->log);
    free(node->mark);
    free(node->sweep);
}
