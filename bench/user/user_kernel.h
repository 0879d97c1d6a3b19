// One function of a user's file, compiled and ready to be called.
#pragma once

#include "bench/user/call.h"
#include "bench/user/program.h"
#include "bench/user/scan/slots.h"
#include "bench/user/scan/traits.h"

typedef struct {
    char *key, *path;
} Module;

typedef struct {
    Program *program;
    CheckContext *context;  // the program's
    const KernelFile *file; // likewise
    const Item *function;
    Dependencies needs;
    Traits traits;
    LaunchSite site;
    LIST(size_t) constants; // the integers in its code, from 2 up; named ones come first
    size_t named_constants;
    Set factors; // those of the named ones that it multiplies by, as it would by the length of a row

    Op op;
    bool is_recognised; // as that operation, which was not asked for
    Type type;
    bool any_type;               // it is a template on its elements' type
    Defines template_values;     // for its template's other parameters
    Set invented_values;         // those of them that neither the file nor the options give
    size_t invention;            // which of our guesses at those is in use
    Slots places;                // of its slots
    String names[GEMMLAB_SLOTS]; // likewise
    size_t parameters, slots;
    GemmlabSignature signature;
    const Toolchain *toolchain;
    bool on_gpu, host_pointers; // the GPU may be the simulator
    bool one_thread;            // while an OpenMP function is examined, to see whether its threads are to blame

    String not_simulated; // why the simulator cannot run what a GPU can, or ""
    LIST(Module) modules;
} UserKernel;

String kernel_name(const UserKernel *kernel);

SourceLine kernel_line_of(const UserKernel *kernel, const Token *token);

static inline Problem kernel_problem(const UserKernel *kernel, Shape shape) {
    return (Problem){kernel->op, kernel->type, shape};
}

// Whether it is CUDA code that uses the GPU, be that a card or the simulator.
static inline bool kernel_is_cuda(const UserKernel *kernel) { return kernel->on_gpu && is_cuda(kernel->toolchain); }

static inline bool kernel_is_simulated(const UserKernel *kernel) {
    return kernel->on_gpu && kernel->toolchain->is_simulated;
}

// call_fit and call_mentions, with the kernel's own operation and defines.
static inline Shape kernel_fit(const UserKernel *kernel, const Call *call, Shape shape) {
    return call_fit(call, &kernel->program->defines, kernel->op, shape);
}

static inline bool kernel_mentions(const UserKernel *kernel, const Call *call, const char *names) {
    return call_mentions(call, &kernel->program->defines, names);
}

// What --args, or for a global --define, says that a slot is; or "".
String kernel_given_role(const UserKernel *kernel, size_t slot);

static inline bool kernel_has_given_role(const UserKernel *kernel, size_t slot) {
    return *kernel_given_role(kernel, slot).text;
}

// Whether a --block changes the call. It does for a host function whose arguments or macros are tied to the block.
bool kernel_follows_block(const UserKernel *kernel, const Call *call);

// How the call's operand lies in its buffer.
Storage kernel_storage(const UserKernel *kernel, const Call *call, Problem problem, Operand operand);

// What a size means to the call. One that gives no filter has the call's own.
bool kernel_shape(const UserKernel *kernel, const Call *call, Size size, Shape *shape, Error *error);

// The call's shape with every side this long, whether or not it can take that.
Shape kernel_square(const UserKernel *kernel, const Call *call, size_t side);

// Says why the call cannot express this size.
bool kernel_takes(const UserKernel *kernel, const Call *call, Shape shape, Error *error);

void kernel_free(UserKernel *kernel);
