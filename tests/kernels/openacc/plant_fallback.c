// The module's own gemm variants, renamed and passed off as the CPU's. A machine with no GPU then gets as far as
// asking OpenACC where it would run, as one with a GPU and no plugin does.
#include <dlfcn.h>
#include <stdlib.h>

#include "kernels/openacc/module.h"

enum { PLANTED = 2 };

Variant gemmlab_variants[PLANTED + 1];

__attribute__((constructor)) static void plant(void) {
    static const char *const names[PLANTED] = {"loops", "library"};
    static Family families[PLANTED];
    const OpenaccModule *module = dlsym(dlopen(getenv("MODULE"), RTLD_NOW), MODULE_SYMBOL);
    for (int i = 0; i < PLANTED; i++) {
        families[i] = *module->variants[i].family;
        families[i].name = names[i];
        families[i].device = DEVICE_CPU;
        gemmlab_variants[i] = module->variants[i];
        gemmlab_variants[i].family = &families[i];
    }
}
