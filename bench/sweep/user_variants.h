// The users' kernels that `run --kernel` enters in a sweep. Each value of a --define, and each type of a template, is
// a variant of its own, and joins the registry as one more variant.
#pragma once

#include "bench/explain/profiling.h"
#include "bench/sweep/settings.h"
#include "core/row_set.h"

typedef struct {
    Program program;
    EntryPoint entry;
    size_t index; // in the registry
    Family family;
    String label, params;
    ShortText version;  // changes when the file does
    Block block;        // its own, or {0, 0}
    LIST(Block) blocks; // those of --block that it runs with; if there are none, it keeps its own
    bool zeroes_output;
} UserVariant;

// Start it as {0}.
typedef struct {
    LIST(UserVariant *) all;
    CheckContext context;
    Filters filters; // those typed, narrowed to the user kernels' operation and types
} UserVariants;

// Compiles each kernel and works out how to call it. Close the user kernels whether or not this succeeds.
bool user_variants_open(UserVariants *users, Supervisor *supervisor, const Settings *settings, Registry *registry,
                        Error *error);

// Refuses rows that an earlier version of a kernel gave.
bool user_variants_check_rows(const UserVariants *users, const RowSet *earlier, Error *error);

// The user kernel at this place in the registry, or NULL for a variant of our own.
UserVariant *user_variant_at(const UserVariants *users, size_t index);

// The built-in variant whose lines of a preset it joins.
const char *user_variant_model(const UserVariant *user);

// Whether it joins in where a preset sweeps this block.
bool user_variant_suits(const UserVariant *user, Block block);

// Adds the user kernel's call to a request for a point. It fails with `outcome` filled in if the point cannot be run.
bool user_variant_invoke(UserVariant *user, Request *request, Outcome *outcome);

// Fails if the simulator cannot run it.
bool user_variant_profile(UserVariant *user, const Point *point, Explanation *explanation);

void user_variants_close(UserVariants *users);
