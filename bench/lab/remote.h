// A machine that is reached by ssh, as the lines that come back from it show it.
#pragma once

#include "bench/lab/node.h"
#include "bench/sweep/journal.h"

typedef struct {
    Node *node;
    Journal results;
    bool answered;    // its agent has spoken
    String last_line; // of those that went to its log
    String unpacking; // the most telling complaint of tar or mktemp
    String exit;      // how its sweep ended
} Remote;

// Takes the node's results file for the rows to come. If that cannot be, the node fails.
void remote_open(Remote *remote, Node *node, Language language);

// Fails if a row cannot be written.
bool remote_hear(Remote *remote, char *line, Error *error);

// Its connection has ended, or was never made. `complaint` is for when the machine itself said nothing.
void remote_lose(Remote *remote, const char *complaint, Language language);

void remote_close(Remote *remote);
