// gemmlab info: this machine, and what is missing from it.

#include "bench/cli/commands.h"
#include "bench/host/quota.h"
#include "bench/sweep/inventory.h"
#include "build_facts.h"
#include "core/cards.h"
#include "core/process.h"
#include "kernels/openacc/loader.h"

static void print_tensor_cores(const Gpu *gpu, Language language) {
    Set types = 0;
    for (Type type = TYPE_F32; type < TYPE_COUNT; type++)
        if (card_has_tensor_cores(gpu->name, gpu->card.capability, type)) types |= SET(type);
    printf(tr(language, "  Tensor cores: %s\n"),
           types ? words_join(&type_words, types, ", ").text : tr(language, "none"));
}

static void print_machine(const Inventory *machine, Language language) {
    const Host *host = &machine->host;
    printf(tr(language, "Build: gemmlab %s, %s, %s\n"), BUILD_VERSION, BUILD_TYPE, BUILD_COMPILER);
    if (BUILD_HAS_CUDA) printf(tr(language, "GPU code: %s, for %s\n"), BUILD_TOOLKIT, BUILD_GPU_ARCHS);
    printf(tr(language, "Host: %s\n"), host->name);
    printf(tr(language, "CPU: %s; usable CPUs: %d; L2 and L3 cache: %.0f MiB; free memory: %.1f GiB\n"), host->cpu,
           host->cores, (double)host->cache_bytes / 0x1p20, (double)memory_available("") / 0x1p30);
    if (host->is_hybrid) puts(tr(language, "The CPU has cores of two kinds, fast and slow."));
    for (int i = 0; i < machine->survey.count; i++) {
        const Gpu *gpu = &machine->survey.gpus[i];
        printf(tr(language, "GPU %d: %s; sm_%d; multiprocessors: %d; L2 cache: %.0f MiB; memory: %.1f GiB; %s\n"), i,
               gpu->name, gpu->card.capability, gpu->card.multiprocessors, (double)gpu->cache_bytes / 0x1p20,
               (double)gpu->memory_bytes / 0x1p30, gpu->uuid);
        print_tensor_cores(gpu, language);
    }
    if (machine->survey.has_nvml) printf(tr(language, "Driver: %s\n"), machine->survey.driver);
    FOR_EACH (component, &machine->components)
        if (component->works && component->library) printf(tr(language, "Library: %s\n"), component->description.text);
    if (*host->environment) printf(tr(language, "Environment: %s\n"), host->environment);
}

static void print_missing(const Inventory *machine, Language language) {
    LIST(const char *) missing = {0};
    FOR_EACH (component, &machine->components)
        if (inventory_is_obstacle(machine, component)) APPEND(&missing, component->why_not.message);
    FOR_EACH (failure, &machine->failed_gpus) APPEND(&missing, failure->message);
    if (machine->gpus.count && !machine->survey.has_nvml)
        APPEND(&missing, tr(language, "NVML was not found; it comes with the NVIDIA driver's utilities"));
    if (inventory_lacks_nvtx(language)) APPEND(&missing, inventory_lacks_nvtx(language));
    Error no_module = {.language = language}; // where there is a GPU, a worker has tried it already
    if (BUILD_HAS_CUDA && !machine->gpus.count && !acc_check_module(&no_module)) APPEND(&missing, no_module.message);
    if (!program_exists("gnuplot"))
        APPEND(&missing, tr(language, "gnuplot was not found: install it for charts (gnuplot-nox in apt)"));
    if (!program_exists("pandoc"))
        APPEND(&missing, tr(language, "pandoc was not found: install pandoc for reports in DOCX"));

    printf("\n%s\n", missing.count ? tr(language, "Missing:") : tr(language, "Nothing is missing."));
    for (size_t i = 0; i < missing.count; i++) printf("  %s\n", missing.items[i]);
    free(missing.items);
}

static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    (void)arguments;
    Registry registry;
    Inventory machine;
    const bool ok = inventory_take_all(&registry, &machine, error);
    if (ok) {
        print_machine(&machine, error->language);
        print_missing(&machine, error->language);
    }
    inventory_free(&machine);
    free(registry.items);
    *status = EXIT_OK;
    return ok;
}

const CliCommand info_command = {
    {.name = "info",
     .summary = TR("Show this machine, and what is missing from it."),
     .examples = (const char *const[]){"gemmlab info", NULL}},
    execute,
};
