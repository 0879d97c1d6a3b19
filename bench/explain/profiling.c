#include "bench/explain/profiling.h"

#include "bench/user/run.h"

// The simulator has its own step limit, so this deadline is only for the host code.
static const double DEADLINE_SECONDS = 20;

static Request request_for(const Explanation *explanation, ProfileSteps steps) {
    return (Request){REQUEST_PROFILE, .language = explanation->language, .card = explanation->gpu.card,
                     .profile_steps = steps};
}

static bool ask(Supervisor *supervisor, const Request *request, Explanation *explanation, Error *error) {
    Reply reply;
    const WorkerKind kind = (WorkerKind)(WORKER_FIRST_GPU + request->point.gpu);
    if (supervisor_ask(supervisor, kind, request, DEADLINE_SECONDS, &reply) != REQUEST_OK)
        return *error = reply.error, false;
    explanation->profiled = reply.profiled;
    if (reply.profiled.profile.line_count > 0) return true;
    return fail(error, EXIT_USAGE,
                reply.profiled.calls_library ? TR("cuBLAS does its work, and has no source to explain: give a kernel")
                                             : TR("it launches no kernel at size %s: give a kernel, or another --size"),
                problem_size_text(explanation->problem).text);
}

bool profile_built_in(Supervisor *supervisor, const Point *point, ProfileSteps steps, Explanation *explanation,
                      Error *error) {
    Request request = request_for(explanation, steps);
    request.point = *point;
    return ask(supervisor, &request, explanation, error);
}

bool profile_call(UserKernel *kernel, const Call *call, int gpu, ProfileSteps steps, Explanation *explanation,
                  Error *error) {
    const Toolchain *own = kernel->toolchain;
    const Shape shape = explanation->problem.shape;
    if (!kernel_is_cuda(kernel))
        return fail(error, EXIT_USAGE, "`%s` is not CUDA code for a GPU: time it with `gemmlab run --kernel`",
                    kernel_name(kernel).text);
    Request request = request_for(explanation, steps);
    kernel->toolchain = &toolchains[TOOLCHAIN_SIMULATED];
    const bool ok =
        kernel_takes(kernel, call, shape, error) && kernel_request(kernel, call, shape, gpu, &request, error);
    kernel->toolchain = own;
    explanation->source = &kernel->program->source;
    return ok && ask(kernel->context->supervisor, &request, explanation, error);
}

static bool profile_at(EntryPoint *entry, Shape shape, Block block, ProfileSteps steps, Explanation *explanation,
                       Error *error) {
    UserKernel *kernel = &entry->kernel;
    const Call call = inferred_call(kernel, &entry->inferred, shape, block);
    explanation->problem = kernel_problem(kernel, shape);
    explanation->gpu = context_gpu(kernel->context);
    return profile_call(kernel, &call, kernel->context->gpu, steps, explanation, error);
}

bool profile_entry(EntryPoint *entry, const Filters *pinned, Block block, ProfileSteps steps, Explanation *explanation,
                   Error *error) {
    const UserKernel *kernel = &entry->kernel;
    const InferredCall *inferred = &entry->inferred;
    Shape usual;
    if (!kernel_shape(kernel, &inferred->call,
                      pinned->sizes.count ? pinned->sizes.items[0] : operation(kernel->op)->score_size, &usual, error))
        return false;
    if (pinned->sizes.count) return profile_at(entry, usual, block, steps, explanation, error);

    // The file's own launch is the one to explain, even if it is written for a single size.
    const bool only_own = inferred->own.scope == OWN_ONE_SIZE && inferred->own.size.n && !block.x;
    const Shape shapes[] = {only_own ? inferred->own.size : kernel_fit(kernel, &inferred->call, usual),
                            search_shape(kernel, &inferred->call, inferred->own.size.n ? TRIAL_OWN : TRIAL_SQUARE),
                            search_shape(kernel, &inferred->call, TRIAL_ONE_BLOCK)};
    bool ok = false;
    for (size_t i = 0; i < COUNT(shapes) && !context_interrupted(kernel->context); i++) {
        ok = profile_at(entry, shapes[i], block, steps, explanation, error);
        if (ok && !explanation->profiled.goes_out_of_bounds) break;
    }
    return ok;
}

Gpu context_gpu(const CheckContext *context) {
    return context->survey.count ? context->survey.gpus[context->gpu] : assumed_gpu();
}
