// One machine of a lab. How far it has got is read from its results file, whoever writes that.
#pragma once

#include <sys/types.h>

#include "report/model/wording.h"

typedef enum {
    NODE_WAITING,
    NODE_BUSY,
    NODE_RUNNING,
    // The lab waits for none of these.
    NODE_DONE,
    NODE_PARTIAL,
    NODE_DOWN,
    NODE_HUNG,
    NODE_FAILED,
    NODE_STOPPED,
    NODE_STATE_COUNT
} NodeState;

typedef struct {
    char *name, *results, *log, *mark; // the last three are paths
    NodeState state;
    String cause;
    double idle; // seconds since it began to run or last added a row

    off_t size; // of the results file when it was last read
    size_t rows, planned, faults, timeouts;
    size_t partial_rows; // those that it had, if an earlier lab left it partial; or 0
    char *sweep;         // that of its rows, or NULL
} Node;

static inline bool node_is_active(const Node *node) { return node->state < NODE_DONE; }
static inline bool node_has_every_row(const Node *node) { return node->rows > 0 && node->rows >= node->planned; }

// Its files are FOLDER/NAME.csv and FOLDER/logs/NAME.log. Once a partial machine's log has been emptied for another
// try, FOLDER/logs/NAME.partial marks that it still has work to do.
Node node_new(const char *folder, const char *name);

// Counts the whole rows in its file, if that has changed. A file that cannot be read fails the node.
void node_tally(Node *node, Language language);

// Finds what earlier labs have done. A partial machine has work left.
void node_recall(Node *node, Language language);

// Makes sure that its files exist, and empties the log. A partial machine gets its mark first.
bool node_open_files(const Node *node, Error *error);

// Removes its results file if that is empty, and its mark if it is done.
void node_close_files(const Node *node);

void node_log(const Node *node, const char *line);

void node_set(Node *node, NodeState state, const char *cause);

// Its run is over, and it is done or partial if it has every row. Otherwise it takes `state`, and the cause that its
// log gives, or failing that `ending`. A `state` of NODE_DONE says that the run reached its end.
void node_end(Node *node, NodeState state, const char *ending, Language language);

void node_free(Node *node);
