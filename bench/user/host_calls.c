#include "bench/user/host_calls.h"

#include <ctype.h>
#include <string.h>

const HostCall *host_calls_allocation(const HostRun *run, const HostCall *before, uint64_t address) {
    for (const HostCall *call = before; call-- > run->calls.items;)
        if (call->kind == SIM_ALLOCATE && address - call->to < call->bytes && call->to) return call;
    return NULL;
}

const HostCall *host_calls_variable(const HostRun *run, const char *name) {
    const HostCall *found = NULL;
    FOR_EACH (call, &run->calls) {
        if (call->kind != SIM_VARIABLE || strcmp(call->variable.text, name) != 0) continue;
        if (found) return NULL;
        found = call;
    }
    return found;
}

// What follows the kernel's name in a launch's, which is mangled unless the kernel is extern "C"; or NULL.
static const char *after_name(const UserKernel *kernel, const HostCall *call) {
    const String name = kernel_name(kernel), counted = stringf("%zu%s", strlen(name.text), name.text);
    if (call->kind != SIM_LAUNCH || call->argument_count != kernel->parameters) return NULL;
    if (strcmp(call->kernel, name.text) == 0) return "";
    const char *found = strstr(call->kernel, counted.text);
    return found && !isdigit((unsigned char)found[-1]) ? found + strlen(counted.text) : NULL;
}

static double threads_of(const HostCall *launch) {
    double threads = 1;
    for (int axis = 0; axis < AXES; axis++) threads *= (double)launch->grid[axis] * launch->block[axis];
    return threads;
}

const HostCall *host_calls_launch(const UserKernel *kernel) {
    const HostRun *run = &kernel->program->main_run;
    const HostCall *largest = NULL;
    if (!kernel->function->is_global || kernel->parameters > MAX_ARGUMENTS) return NULL;
    FOR_EACH (call, &run->calls)
        if (after_name(kernel, call) && (!largest || threads_of(call) > threads_of(largest))) largest = call;
    return largest;
}

bool host_calls_always_pass(const UserKernel *kernel, const HostCall *launch, size_t slot) {
    FOR_EACH (call, &kernel->program->main_run.calls)
        if (after_name(kernel, call) && call->arguments[slot] != launch->arguments[slot]) return false;
    return true;
}

// The arguments follow an I. A number is L, its type's letter, its digits and E; a built-in type is one letter, and a
// class is its name's length and its name.
bool host_calls_template_value(const UserKernel *kernel, size_t index, double *value) {
    const HostCall *launch = host_calls_launch(kernel);
    const char *next = launch ? after_name(kernel, launch) : "";
    for (size_t i = 0; *next && (i > 0 || *next++ == 'I') && *next && *next != 'E'; i++) {
        const bool is_number = *next == 'L' && next[1];
        char *end = NULL;
        const size_t number = strtoul(next + (is_number ? 2 : 0), &end, 10);
        if (is_number && *end != 'E') return false;
        if (i == index) return *value = (double)number, is_number;
        next = end + (is_number || end == next ? 1 : strnlen(end, number));
    }
    return false;
}
