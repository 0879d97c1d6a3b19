// The module's table of variants, and how it starts OpenACC on the worker's GPU and stream.
#include "kernels/openacc/module.h"

#include <openacc.h>
#include <stdlib.h>

#include "core/list.h"
#include "kernels/common/cublas.h"
#include "kernels/openacc/region.h"

// Where it finds no GPU, libgomp runs every region on the host without a word.
static bool offloads(Error *error) {
    if (acc_get_num_devices(acc_device_nvidia) == 0)
        return fail(error, EXIT_MISSING,
                    "libgomp finds no GPU, and would run OpenACC on the host: install libgomp-plugin-nvptx1, in the "
                    "same version as libgomp1");
    return acc_get_device_type() == acc_device_nvidia ||
           fail(error, EXIT_MISSING, "ACC_DEVICE_TYPE keeps OpenACC off the GPU: unset it");
}

static bool open_acc(const Job *job, void **library, ShortText *description, Error *error) {
    *library = NULL;
    snprintf(description->text, sizeof description->text, "OpenACC, GCC %d.%d", __GNUC__, __GNUC_MINOR__);
    if (!offloads(error)) return true; // the worker asks again, and skips the points
    if (job->card.capability < BUILD_OPENACC_CAPABILITY)
        return fail(error, EXIT_MISSING, "this build's OpenACC code needs sm_%d or later: build with CUDA 12",
                    BUILD_OPENACC_CAPABILITY);

    // libgomp numbers GPUs as CUDA does, and takes up the context that the worker has made current.
    acc_set_device_num(job->gpu, acc_device_nvidia);
    // It destroys a queue's old stream when it is given a new one, even if the two are the same.
    if (acc_get_cuda_stream(QUEUE) != job->stream) acc_set_cuda_stream(QUEUE, job->stream);
    return acc_get_cuda_stream(QUEUE) == job->stream ||
           fail(error, EXIT_MISSING, "OpenACC cannot share a stream with CUDA: update libgomp1 and its nvptx plugin");
}

static bool open_loops(const Job *job, void **library, ShortText *description, Error *error) {
    if (!open_acc(job, library, description, error)) return false;
    append_text(description->text, sizeof description->text, ", kernels timed alone");
    return true;
}

static void close_acc(void *library) { (void)library; }

// cuBLAS's handle is bound to the job's stream, which is now OpenACC's queue too.
static bool open_acc_cublas(const Job *job, void **library, ShortText *description, Error *error) {
    if (!open_acc(job, library, description, error)) return false;
    if (!offloads(error)) return true;
    ShortText cublas;
    if (!cublas_library.open(job, library, &cublas, error)) return false;
    append_text(description->text, sizeof description->text, ", %s", cublas.text);
    return true;
}

static void close_acc_cublas(void *library) {
    if (library) cublas_library.close(library);
}

static const Library acc_library = {open_loops, close_acc, offloads},
                     acc_cublas_library = {open_acc_cublas, close_acc_cublas, offloads};

#define FAMILY(...)
#define OPENACC_FAMILY(id, name, device, knob, library, lesson, ...)                                                   \
    static const Family family_##id = {name, device, knob, library, lesson};
#include "core/families.def"

#define VARIANT(op, folder, family) extern const Code folder##_##family##_f32, folder##_##family##_f64;
#include "kernels/openacc/variants.def"
#undef VARIANT

static const Variant variants[] = {
#define VARIANT(op, folder, family)                                                                                    \
    {&family_##family, op, FLOATS, {[TYPE_F32] = &folder##_##family##_f32, [TYPE_F64] = &folder##_##family##_f64}},
#include "kernels/openacc/variants.def"
#undef VARIANT
    {0},
};

const OpenaccModule gemmlab_openacc = {BUILD_VERSION, MODULE_LAYOUT, variants};
