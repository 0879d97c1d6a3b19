#include "bench/worker/registry.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "build_facts.h"
#include "cpu/ceilings/probes.h"
#include "cpu/openblas.h"
#include "kernels/openacc/loader.h"

#if BUILD_HAS_CUDA
#include "kernels/ceilings/probes.h"
#include "kernels/common/cublas.h"
#define ON_GPU(address) (address)
#else
#define ON_GPU(address) NULL
#endif
#define ON_CPU(address) (address)

// clang-format off
static const Family
    family_serial =      {"serial",      DEVICE_CPU, KNOB_NONE,    NULL, TR("the textbook loop, on one thread")},
    family_omp =         {"omp",         DEVICE_CPU, KNOB_THREADS, NULL, TR("the same loop under `parallel for`")},
    family_omp_blocked = {"omp-blocked", DEVICE_CPU, KNOB_THREADS, NULL, TR("loop order and cache blocking")},
    family_omp_tuned =   {"omp-tuned",   DEVICE_CPU, KNOB_THREADS, NULL, TR("packing, and the widest SIMD at hand")},
    family_openblas =    {"openblas",    DEVICE_CPU, KNOB_THREADS, &openblas_library, TR("the CPU's yardstick")},
    family_naive =       {"naive",       DEVICE_GPU, KNOB_BLOCK,   NULL, TR("a thread for each output element")},
    family_constant =    {"constant",    DEVICE_GPU, KNOB_BLOCK,   NULL, TR("the small operand in constant memory")},
    family_tiled =       {"tiled",       DEVICE_GPU, KNOB_BLOCK,   NULL, TR("shared memory")},
    family_register =    {"register",    DEVICE_GPU, KNOB_NONE,    NULL, TR("several outputs for each thread")},
    family_tuned =       {"tuned",       DEVICE_GPU, KNOB_NONE,    NULL, TR("our fastest without tensor cores")},
    family_cublas =      {"cublas",      DEVICE_GPU, KNOB_NONE,    ON_GPU(&cublas_library), TR("the GPU's yardstick")},
    family_tensor =      {"tensor",      DEVICE_GPU, KNOB_NONE,    NULL, TR("our own kernels for the tensor cores")},
    family_split =       {"split",       DEVICE_GPU, KNOB_NONE,    ON_GPU(&cublas_library),
                          TR("tensor cores on parts of numbers, with cuBLAS's help; f32 keeps 22 bits")},
    family_cublas_tf32 = {"cublas-tf32", DEVICE_GPU, KNOB_NONE,    ON_GPU(&cublas_library),
                          TR("the yardstick on tensor cores, keeping 11 of f32's 24 bits")};
// clang-format on

#define VARIANT(op, folder, family, types)                                                                             \
    extern const Code folder##_##family##_f32, folder##_##family##_f64, folder##_##family##_i32,                       \
        folder##_##family##_f16;
#include "cpu/variants.def"
#include "kernels/variants.def"
#undef VARIANT

#define CODE_F32_ALONE(where, name) [TYPE_F32] = where(&name##_f32)
#define CODE_F32_AND_I32(where, name) CODE_F32_ALONE(where, name), [TYPE_I32] = where(&name##_i32)
#define CODE_F64_AND_F16(where, name) [TYPE_F64] = where(&name##_f64), [TYPE_F16] = where(&name##_f16)
#define CODE_FLOATS(where, name) CODE_F32_ALONE(where, name), [TYPE_F64] = where(&name##_f64)
#define CODE_FLOATS_AND_F16(where, name) CODE_FLOATS(where, name), [TYPE_F16] = where(&name##_f16)
#define CODE_FLOATS_AND_I32(where, name) CODE_FLOATS(where, name), [TYPE_I32] = where(&name##_i32)

static const Variant built_in[] = {
#define VARIANT(op, folder, family, types) {&family_##family, op, types, {CODE_##types(ON_CPU, folder##_##family)}},
#include "cpu/variants.def"
#undef VARIANT
#define VARIANT(op, folder, family, types) {&family_##family, op, types, {CODE_##types(ON_GPU, folder##_##family)}},
#include "kernels/variants.def"
#undef VARIANT
};

bool registry_load(Registry *registry, Error *error) {
    for (size_t i = 0; i < COUNT(built_in); i++) APPEND(registry, built_in[i]);
    for (const Variant *variant = acc_variants(); variant->family; variant++) APPEND(registry, *variant);

    const char *path = getenv("GEMMLAB_PLUGIN");
    if (!path || !*path) return true;
    void *plugin = dlopen(path, RTLD_NOW);
    const Variant *added = plugin ? dlsym(plugin, PLUGIN_TABLE) : NULL;
    if (!added)
        return fail(error, EXIT_USAGE, "GEMMLAB_PLUGIN cannot be loaded (%s): correct it or unset it", dlerror());
    for (; added->family; added++) APPEND(registry, *added);
    return true;
}

const Probe *registry_probes(Device device) {
#if BUILD_HAS_CUDA
    if (device == DEVICE_GPU) return gpu_probes;
#endif
    static const Probe none = {0};
    return device == DEVICE_CPU ? cpu_probes : &none;
}
