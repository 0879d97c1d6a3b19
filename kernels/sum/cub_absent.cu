// Takes the place of cub.cu where the toolkit cannot compile CUB.
#include "kernels/common/launch.cuh"

namespace {

template <typename T>
bool refuse(const Job *, Error *error) {
    return fail(error, EXIT_MISSING,
                "this build's toolkit cannot compile CUB: install its headers, or g++-10 for CUDA 11.5, and run "
                "./bootstrap again");
}

} // namespace

CODE_FOR_FLOATS_AND_I32(sum_cub, .supports = refuse<T>, .launch = refuse<T>)
