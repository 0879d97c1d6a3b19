// Each machine's state: on stderr as it changes, and on stdout at the end.
#pragma once

#include "bench/lab/lab.h"
#include "bench/sweep/progress.h"

// A terminal that has room gets a line for each machine, rewritten in place. A log gets one when a state changes, and
// now and then when a machine has more rows.
typedef struct {
    Progress pace;
    Node *shown;  // each node as it was last shown; its strings are not ours
    size_t drawn; // the lines on the terminal
} Board;

Board board_new(const Lab *lab);
void board_update(Board *board, const Lab *lab);
void board_close(Board *board);

void board_print_closing(const Lab *lab);
