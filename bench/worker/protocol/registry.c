#include "bench/worker/protocol/registry.h"

#include <dlfcn.h>
#include <string.h>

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

#define DECLARE(ID, name, storage, bits, range, summed_in, tensor_from, header, cuda_types, stem)                      \
    extern const Code stem##_##name;
#define VARIANT(op, folder, family, types) GEMMLAB_TYPES(DECLARE, folder##_##family)
#include "cpu/variants.def"
#include "kernels/variants.def"
#undef VARIANT

// The condition is a constant, so a Code that the variant does not have is never linked.
#define CODE(ID, name, storage, bits, range, summed_in, tensor_from, header, cuda_types, where, stem, types)           \
    [TYPE_##ID] = (SET(TYPE_##ID) & (types)) ? where(&stem##_##name) : NULL,

static const Variant built_in[] = {
#define VARIANT(op, folder, family, types)                                                                             \
    {&family_##family, op, types, {GEMMLAB_TYPES(CODE, ON_CPU, folder##_##family, types)}},
#include "cpu/variants.def"
#undef VARIANT
#define VARIANT(op, folder, family, types)                                                                             \
    {&family_##family, op, types, {GEMMLAB_TYPES(CODE, ON_GPU, folder##_##family, types)}},
#include "kernels/variants.def"
#undef VARIANT
};

// A Variant as version 0.1.0 laid it out, and the symbol of a plugin's array of them.
typedef struct {
    const Family *family;
    Op op;
    Set types;
    const Code *code[TYPE_F16 + 1];
} FirstVariant;
#define FIRST_PLUGIN_TABLE "gemmlab_variants"

static Variant from_first_layout(const FirstVariant *old) {
    Variant variant = {old->family, old->op, old->types & (SET(COUNT(old->code)) - 1)};
    memcpy((void *)variant.code, (const void *)old->code, sizeof old->code);
    return variant;
}

bool registry_load(Registry *registry, Error *error) {
    for (size_t i = 0; i < COUNT(built_in); i++) APPEND(registry, built_in[i]);
    for (const Variant *variant = acc_variants(); variant->family; variant++) APPEND(registry, *variant);

    const char *path = getenv("GEMMLAB_PLUGIN");
    if (!path || !*path) return true;
    void *plugin = dlopen(path, RTLD_NOW);
    const Variant *added = plugin ? dlsym(plugin, PLUGIN_TABLE) : NULL;
    const FirstVariant *old = plugin && !added ? dlsym(plugin, FIRST_PLUGIN_TABLE) : NULL;
    if (!added && !old)
        return fail(error, EXIT_USAGE, "GEMMLAB_PLUGIN cannot be loaded (%s): correct it or unset it", dlerror());
    for (; added && added->family; added++) APPEND(registry, *added);
    for (; old && old->family; old++) APPEND(registry, from_first_layout(old));
    return true;
}

const Probe *registry_probes(Device device) {
#if BUILD_HAS_CUDA
    if (device == DEVICE_GPU) return gpu_probes;
#endif
    static const Probe none = {0};
    return device == DEVICE_CPU ? cpu_probes : &none;
}
