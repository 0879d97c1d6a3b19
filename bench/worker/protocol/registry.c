#include "bench/worker/protocol/registry.h"

#include <dlfcn.h>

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

#define FAMILY(id, name, device, knob, library, lesson, ...)                                                           \
    static const Family family_##id = {name, device, knob, library, lesson};
#define OPENACC_FAMILY(...)
#include "core/families.def"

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
