// One sweep on many machines. Each machine runs `gemmlab run --resume` on a file of its own; an engine, Slurm or
// ClusterShell, gets it started there; and the lab watches the files grow.
#pragma once

#include <signal.h>

#include "bench/lab/node.h"
#include "core/command_line.h"

typedef struct Engine Engine;

// What the user asked of a lab.
typedef struct {
    const Engine *engine;
    const char *nodes, *folder;
    const char *program;    // gemmlab on the machines, or NULL for this very one
    CommandLine sweep;      // the options of `gemmlab run`
    const char *sweep_text; // the same, as rows record it
    int gpus;               // how many of a machine's GPUs it takes to reach those that are measured
    double wait;            // seconds for which a machine may be busy, or add no row
    CommandLine sbatch;     // the user's own options for it
    double max_load;        // a percentage above which a machine is busy
} LabSettings;

typedef struct {
    const LabSettings *settings;
    Language language;
    char *folder; // its absolute path
    char *self;   // that of this program
    LIST(Node) nodes;
    sigset_t stops; // the signals that end it, which are blocked while it runs
    int signal;     // the one that did, or 0
    void *engine_state;
} Lab;

// An engine acts on the active nodes. It fails only if the whole lab must stop: a machine's failure is its state.
struct Engine {
    const char *const *programs; // those that it needs; ends with NULL
    const char *advice;          // for when one is missing
    const char *const *expander; // given lab[01-02], this command prints lab01 and lab02
    void (*print)(const Lab *lab);
    bool (*start)(Lab *lab, Error *error);
    bool (*watch)(Lab *lab, Error *error); // catches up with the machines, several times a second
    void (*stop)(Lab *lab);                // ends all that it started, even if `start` failed
};

// Waits for Ctrl-C or its like, and says whether that has come. The time must be under a second.
bool lab_interrupted(Lab *lab, int milliseconds);

Node *lab_find(const Lab *lab, const char *name);

void lab_close(Lab *lab);
