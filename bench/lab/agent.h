// The far end of `gemmlab lab --ssh`. It finds its bundle unpacked in a folder, waits until the machine is idle, runs
// the sweep, and sends back each row as it comes.
#pragma once

#include "core/error.h"

// The hidden command: `gemmlab lab-agent FOLDER`.
#define AGENT_COMMAND "lab-agent"

// The files of a bundle, besides the program.
#define AGENT_ROWS "rows.csv" // the machine's rows so far
#define AGENT_ORDER "order"   // the words below, each ending with a NUL

enum { ORDER_HOST, ORDER_MAX_LOAD, ORDER_GPUS, ORDER_SWEEP }; // the options of `run` fill the rest

// Its lines on stdout begin with one of these. Any other line is for the log.
#define AGENT_BUSY "<busy>"       // then what is in use
#define AGENT_STARTED "<started>" // the sweep has begun
#define AGENT_ROW "<row>"         // then a row, and AGENT_ROW_END to show that it was not cut short
#define AGENT_EXITED "<exited>"   // then how the sweep ended
#define AGENT_ROW_END "\t</row>"  // no cell holds a tab

ExitStatus agent_main(const char *folder);
