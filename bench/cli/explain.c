// gemmlab explain: say why a kernel is slow, line by line.
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "bench/cli/check_options.h"
#include "bench/cli/commands.h"
#include "bench/cli/kernel_options.h"
#include "bench/explain/explain.h"
#include "bench/explain/table.h"
#include "bench/sweep/journal.h"
#include "bench/sweep/selection.h"

typedef enum {
    EXPLAIN_OP,
    EXPLAIN_TYPE,
    EXPLAIN_VARIANT,
    EXPLAIN_SIZE,
    EXPLAIN_BLOCK,
    EXPLAIN_DEVICE,
    EXPLAIN_OUT,
    EXPLAIN_ARGV,
    EXPLAIN_NO_MAIN,
    EXPLAIN_OPTION_COUNT
} ExplainOption;

static const Option options[EXPLAIN_OPTION_COUNT] = {
    [EXPLAIN_OP] = {"op", "OP", TR("what it should compute (by default, gemm, or else what it is seen to compute)"),
                    &op_words},
    [EXPLAIN_TYPE] = {"type", "TYPE", TR("for a template (by default, f32)"), &type_words},
    [EXPLAIN_VARIANT] = {"variant", "LIST", TR("explain these built-in variants")},
    [EXPLAIN_SIZE] = {"size", "SIZE", TR("count at this size; by default, 1024 for gemm")},
    [EXPLAIN_BLOCK] = {"block", "LIST", TR("explain it with each of these thread blocks: XxY, or X for Xx1")},
    [EXPLAIN_DEVICE] = {"device", "N|sim", TR("the GPU whose limits apply; with sim, or with no GPU, an A100's do")},
    [EXPLAIN_OUT] = {"out", "FILE", TR("create a CSV file with the counts of each line")},
    [EXPLAIN_ARGV] = {"argv", "ARGS", TR("the arguments of the file's `main`")},
    [EXPLAIN_NO_MAIN] = {"no-main", NULL, TR("do not run the file's `main`")},
};

typedef struct {
    Filters pinned;
    KernelFiles files;
    Registry registry;
    DeviceChoice device;
    int interrupted_by; // a signal, or 0
} Explain;

// A bare word after a file is likely meant as the name of a kernel in it.
static bool refuse_kernel_names(const KernelFiles *files, Error *error) {
    for (size_t i = 1; i < files->count; i++) {
        const char *word = files->items[i].path;
        if (!strpbrk(word, "./") && access(word, F_OK) != 0)
            return fail(error, EXIT_USAGE, "there is no file called %s: to name a kernel, give --entry %s", word, word);
    }
    return true;
}

static bool read_options(const Arguments *arguments, Explain *explain, Error *error) {
    static const Axis axes[] = {[EXPLAIN_OP] = AXIS_OP,
                                [EXPLAIN_TYPE] = AXIS_TYPE,
                                [EXPLAIN_VARIANT] = AXIS_VARIANT,
                                [EXPLAIN_SIZE] = AXIS_SIZE,
                                [EXPLAIN_BLOCK] = AXIS_BLOCK};
    const Filters *pinned = &explain->pinned;
    FOR_EACH (given, &arguments->given)
        if (given->option < COUNT(axes) && !filters_add(&explain->pinned, axes[given->option], given->value, error))
            return false;
    if (pinned->sizes.count > 1 || set_has_several(pinned->types))
        return fail(error, EXIT_USAGE, "explain takes one --%s at a time: keep one of them",
                    pinned->sizes.count > 1 ? "size" : "type");
    FOR_EACH (block, &pinned->blocks)
        if ((double)block->x * block->y > SIM_BLOCK_THREADS)
            return fail(error, EXIT_USAGE, "a block may have at most %d threads: make --block %s smaller",
                        SIM_BLOCK_THREADS, block_text(*block).text);
    return kernel_ops_check(pinned->ops, error) && filters_check(pinned, error) &&
           device_choice_read(arguments->values[EXPLAIN_DEVICE], &explain->device, error) &&
           main_options_check(arguments->values[EXPLAIN_ARGV], arguments->values[EXPLAIN_NO_MAIN], error) &&
           kernel_files_read(arguments, EXPLAIN_OPTION_COUNT, GIVEN_OPERAND, &explain->files, error) &&
           refuse_kernel_names(&explain->files, error) &&
           (explain->files.count > 0 || pinned->variants.count > 0 ||
            fail(error, EXIT_USAGE, "name a file or a --variant, as in `gemmlab explain kernel.cu`")) &&
           (pinned->variants.count == 0 ||
            (registry_load(&explain->registry, error) && selection_check(pinned, &explain->registry, error)));
}

// Without --op, a name means the first operation that has such a variant.
static size_t find_variant(const Explain *explain, const char *name) {
    size_t index = 0;
    while (strcasecmp(explain->registry.items[index].family->name, name) != 0 ||
           !selection_allows(&explain->pinned, &explain->registry.items[index]))
        index++;
    return index;
}

static bool explain_all(const Explain *explain, Explainer *explainer, Error *error) {
    CheckContext *context = explainer->context;
    int capability = 0;
    if (explain->device.use != SIMULATE_ALWAYS && !context_capability(context, &capability, error)) return false;
    if (explain->device.use == SIMULATE_BESIDE_GPU && !capability) return *error = context->no_gpu, false;
    context->simulator_use = SIMULATE_ALWAYS;
    FOR_EACH (file, &explain->files)
        if (!explain_file(explainer, file, error)) return false;
    FOR_EACH (name, &explain->pinned.variants)
        if (!explain_variant(explainer, &explain->registry, find_variant(explain, *name), error)) return false;
    return true;
}

// The rows of those that were explained are kept, even if a later one fails.
static bool explain_into(const Arguments *arguments, Explain *explain, Journal *table, ExitStatus *status,
                         Error *error) {
    Supervisor supervisor;
    TextBuffer text;
    char *header = explanation_header();
    bool ok = supervisor_open(&supervisor, error);
    CheckContext context = context_open(&supervisor, explain->device.gpu, 0);
    Explainer explainer = {&context,
                           &explain->pinned,
                           {arguments->values[EXPLAIN_NO_MAIN], arguments->values[EXPLAIN_ARGV]},
                           text_open(&text)};
    fputs(header, explainer.rows);
    ok = ok && explain_all(explain, &explainer, error);
    char *rows = text_close(&text);
    if (table->descriptor && explainer.count > 0) ok = journal_append(table, rows, error) && ok;
    *status = explainer.met_wrong_kernel ? EXIT_FINDING : EXIT_OK;
    free(rows);
    free(header);
    context_close(&context);
    supervisor_close(&supervisor);
    explain->interrupted_by = supervisor.interrupted_by;
    return ok;
}

static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    const char *out = arguments->values[EXPLAIN_OUT];
    Explain explain = {0};
    Journal table = {0};
    const bool ok = read_options(arguments, &explain, error) && (!out || table_create(&table, out, error)) &&
                    explain_into(arguments, &explain, &table, status, error);
    journal_close(&table);
    kernel_files_free(&explain.files);
    filters_free(&explain.pinned);
    free(explain.registry.items);
    if (explain.interrupted_by) raise(explain.interrupted_by);
    return ok;
}

const CliCommand explain_command = {
    {.name = "explain",
     .operands = "[FILE...]",
     .summary = TR("Say why a kernel is slow, line by line. It needs no GPU."),
     .options = options,
     .option_count = EXPLAIN_OPTION_COUNT,
     .borrowed = kernel_options,
     .borrowed_count = KERNEL_OPTION_COUNT,
     .examples =
         (const char *const[]){
             "gemmlab explain kernel.cu",
             "gemmlab explain kernel.cu --size 256 --block 8x32,32x8 --out counts.csv",
             "gemmlab explain --variant naive,tiled --op gemv",
             NULL,
         }},
    execute,
};
