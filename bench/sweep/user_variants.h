// The users' kernels that `run --kernel` enters in a sweep. Each value of a --define, and each type of a template, is
// an entrant of its own, and joins the registry as one more variant.
#pragma once

#include "bench/sweep/settings.h"
#include "bench/user/infer/entry_point.h"
#include "core/row_set.h"

typedef struct {
    Program program;
    Choice choice;
    size_t index; // in the registry
    Family family;
    String label, params;
    ShortText version; // changes when the file does
    Block block;       // its own, or {0, 0}
    bool zeroes_output;
} Entrant;

// Start it as {0}.
typedef struct {
    LIST(Entrant *) all;
    Rig rig;
    Filters filters; // those typed, narrowed to the entrants' operation and types
} Entrants;

// Compiles each kernel and works out how to call it. Close the entrants whether or not this succeeds.
bool entrants_open(Entrants *entrants, Supervisor *supervisor, const Settings *settings, Registry *registry,
                   Error *error);

// Refuses rows that an earlier version of a kernel gave.
bool entrants_check_rows(const Entrants *entrants, const RowSet *earlier, Error *error);

// The entrant at this place in the registry, or NULL for a variant of our own.
Entrant *entrant_at(const Entrants *entrants, size_t index);

// The built-in variant whose lines of a preset it joins.
const char *entrant_model(const Entrant *entrant);

// Whether it joins in where a preset sweeps this block.
bool entrant_suits(const Entrant *entrant, Block block);

// Adds the entrant's call to a request for a point. It fails with `outcome` filled in if the point cannot be run.
bool entrant_invoke(Entrant *entrant, Request *request, Outcome *outcome);

void entrants_close(Entrants *entrants);
