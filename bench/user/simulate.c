#include "bench/user/simulate.h"

bool kernel_can_simulate(const UserKernel *kernel) {
    return kernel_is_cuda(kernel) && kernel->context->simulator_use != SIMULATE_NEVER && !*kernel->not_simulated.text;
}

bool kernel_simulate(UserKernel *kernel, const Call *call, Shape shape, Request *request, RunResult *run,
                     Error *error) {
    const Toolchain *own = kernel->toolchain;
    Error trouble = {.language = error->language};
    *run = (RunResult){RUN_TOO_LARGE};
    if (!kernel_can_simulate(kernel)) return true;
    kernel->toolchain = &toolchains[TOOLCHAIN_SIMULATED];
    if (!kernel_examine_as(kernel, call, shape, request, run, &trouble))
        kernel->not_simulated = stringf("%s", trouble.message);
    kernel->toolchain = own;
    free(kernel->program->messages);
    kernel->program->messages = NULL;
    return !context_interrupted(kernel->context) || fail(error, EXIT_INTERNAL, "interrupted");
}
