// One function of a user's file, compiled and ready to be called in any way that we care to try.
#pragma once

#include "bench/user/call.h"
#include "bench/user/program.h"
#include "bench/user/scan/dependencies.h"

typedef struct {
    char *key, *path;
} Module;

typedef struct {
    Program *program;
    const Item *function;
    Dependencies dependencies;
    Traits traits;
    LaunchSite site;
    LIST(size_t) constants; // whole numbers in its code, from 2 up: first those with names
    size_t named_constants;

    Op op;
    Type type;
    bool any_type;               // it is a template on its elements' type
    Defines template_values;     // for its template's other parameters
    String names[GEMMLAB_SLOTS]; // of its parameters, and then of the variables that need values
    size_t parameters, slots;
    bool has_fixed_rows; // a parameter is like `int a[MAX][MAX]`
    GemmlabSignature signature;
    bool on_gpu, host_pointers;
    bool one_thread; // while an OpenMP function is examined, to see whether its threads are to blame

    LIST(Module) modules;
} UserKernel;

// Only reads. `type` is TYPE_NONE to go by the function's own.
UserKernel user_kernel_make(Program *program, const Item *function, Op op, Type type);

// Compiles it, and learns its signature. `messages` gets the compiler's if it does not compile.
bool user_kernel_load(UserKernel *kernel, char **messages, Error *error);

String user_kernel_name(const UserKernel *kernel);

static inline Problem user_kernel_problem(const UserKernel *kernel, Shape shape) {
    return (Problem){kernel->op, kernel->type, shape};
}

// Says why the call cannot express this size.
bool user_kernel_takes(const UserKernel *kernel, const Call *call, Shape shape, Error *error);

// A request for the call at this size, on GPU number `gpu` if it runs on one. A tied --define means compiling anew.
bool user_kernel_request(UserKernel *kernel, const Call *call, Shape shape, int gpu, Request *request, Error *error);

typedef enum { RUN_RETURNED, RUN_BAD_ADDRESS, RUN_CRASHED, RUN_TIMED_OUT } RunEnd;

typedef struct {
    RunEnd ending;
    char message[NOTE_SIZE]; // unless it returned
    Observation seen;        // if it did; otherwise only the launch's shape
} RunResult;

// A kernel that faults or hangs is a sighting too. This fails only if the search cannot go on.
bool user_kernel_examine(UserKernel *kernel, const Call *call, Shape shape, CheckLevel level, RunResult *run,
                         Error *error);

// Whether it gave the right answer in a zeroed output, and did no harm.
bool run_passes(const RunResult *run);

void user_kernel_free(UserKernel *kernel);
