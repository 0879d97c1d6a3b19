// Takes the place of the GPU code in a build without CUDA.
#include "bench/worker/device/backend.h"
#include "bench/worker/device/gpu_survey.h"
#include "build_facts.h"

static bool no_cuda(Error *error) {
    const char *cause = *BUILD_NO_CUDA_CAUSE
                            ? BUILD_NO_CUDA_CAUSE
                            : tr(error->language, "run ./bootstrap on a machine with a GPU, or with nvcc on PATH");
    return fail(error, EXIT_MISSING, "%s: %s", tr(error->language, "this build has no CUDA"), cause);
}

bool gpu_backend_open(int index, const ThreadTeam *team, Backend **backend, Error *error) {
    (void)index, (void)team, (void)backend;
    return no_cuda(error);
}

bool gpu_survey(Survey *survey, Error *error) {
    (void)survey;
    return no_cuda(error);
}
