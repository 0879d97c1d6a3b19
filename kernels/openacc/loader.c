#include "kernels/openacc/loader.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "core/module_path.h"
#include "kernels/openacc/module.h"

// Loading touches neither the driver nor a GPU. The module stays until the process ends, as libgomp requires.
static bool load(const OpenaccModule **module, Error *error) {
    if (!*BUILD_OPENACC_FLAGS)
        return fail(error, EXIT_MISSING, "this build has no OpenACC: install gcc-offload-nvptx, and build afresh");
    char *path = module_path(BUILD_OPENACC_MODULE);
    if (!path)
        return fail(error, EXIT_MISSING, "%s was not found: copy it from the build folder to the program's",
                    BUILD_OPENACC_MODULE);
    void *file = dlopen(path, RTLD_NOW);
    free(path);
    *module = file ? dlsym(file, MODULE_SYMBOL) : NULL;
    if (!*module)
        return fail(error, EXIT_MISSING, "OpenACC cannot be loaded (%s): build gemmlab on this machine", dlerror());
    const bool ours = strcmp((*module)->version, BUILD_VERSION) == 0 && (*module)->layout == MODULE_LAYOUT;
    return ours || fail(error, EXIT_MISSING, "%s is from another build: replace it with this program's own",
                        BUILD_OPENACC_MODULE);
}

// Without the module the variants are still listed, with no code and a library that says why it cannot be opened.
static bool explain_absence(const Job *job, void **library, ShortText *description, Error *error) {
    (void)job, (void)library, (void)description;
    return acc_check_module(error) &&
           fail(error, EXIT_MISSING, "%s has only just appeared: run the command again", BUILD_OPENACC_MODULE);
}

static const Library absent_library = {.open = explain_absence};

#define FAMILY(...)
#define OPENACC_FAMILY(id, name, device, knob, library, lesson, ...)                                                   \
    static const Family family_##id = {name, device, knob, &absent_library, lesson};
#include "core/families.def"

static const Variant absent_variants[] = {
#define VARIANT(op, folder, family) {&family_##family, op, FLOATS},
#include "kernels/openacc/variants.def"
#undef VARIANT
    {0},
};

const Variant *acc_variants(void) {
    const OpenaccModule *module = NULL;
    return load(&module, &(Error){0}) ? module->variants : absent_variants;
}

bool acc_check_module(Error *error) {
    const OpenaccModule *module = NULL;
    return load(&module, error);
}
