// Takes the place of the GPU code in a build without CUDA.
#include "bench/worker/device/backend.h"
#include "bench/worker/device/gpu_survey.h"

static bool no_cuda(Error *error) {
    return fail(error, EXIT_MISSING,
                "this build has no CUDA: install the CUDA toolkit, put nvcc on PATH, and build afresh");
}

bool gpu_backend_open(int index, const ThreadTeam *team, Backend **backend, Error *error) {
    (void)index, (void)team, (void)backend;
    return no_cuda(error);
}

bool gpu_survey(Survey *survey, Error *error) {
    (void)survey;
    return no_cuda(error);
}
