// gemmlab check: say whether a user's own kernels are right, and why not.
#include <math.h>
#include <string.h>

#include "bench/check/check.h"
#include "bench/cli/commands.h"
#include "bench/cli/kernel_options.h"
#include "bench/sweep/journal.h"
#include "core/results_write.h"

typedef enum {
    CHECK_OP,
    CHECK_TYPE,
    CHECK_SIZE,
    CHECK_BLOCK,
    CHECK_DEVICE,
    CHECK_TIMEOUT,
    CHECK_SHOW,
    CHECK_OUT,
    CHECK_OPTION_COUNT
} CheckOption;

static const Option options[CHECK_OPTION_COUNT] = {
    [CHECK_OP] = {"op", "OP", TR("what it should compute (by default, gemm)"), &op_words},
    [CHECK_TYPE] = {"type", "TYPE", TR("for a template (by default, f32)"), &type_words},
    [CHECK_SIZE] = {"size", "LIST", TR("judge it at these sizes only")},
    [CHECK_BLOCK] = {"block", "LIST", TR("judge it with these thread blocks: XxY, or X for Xx1")},
    [CHECK_DEVICE] = {"device", "N|sim",
                      TR("a GPU's number, or the simulator; by default, the first GPU if there is one")},
    [CHECK_TIMEOUT] = {"timeout", "SECONDS", TR("stop a launch that takes longer")},
    [CHECK_SHOW] = {"show", NULL, TR("print the inputs, and the expected and actual values, of a small case")},
    [CHECK_OUT] = {"out", "FILE", TR("create a CSV file with each file's verdict and time")},
};

typedef struct {
    Filters pinned;
    KernelFiles files;
    double timeout;
    uint64_t gpu;
    SimulatorUse simulator_use;
    Journal table;
} Check;

static bool read_options(const Arguments *arguments, Check *check, Error *error) {
    static const Axis axes[] = {
        [CHECK_OP] = AXIS_OP, [CHECK_TYPE] = AXIS_TYPE, [CHECK_SIZE] = AXIS_SIZE, [CHECK_BLOCK] = AXIS_BLOCK};
    const char *const *values = arguments->values;
    FOR_EACH (given, &arguments->given)
        if (given->option < COUNT(axes) && !filters_add(&check->pinned, axes[given->option], given->value, error))
            return false;
    if (!kernel_ops_check(check->pinned.ops, error)) return false;
    const char *device = values[CHECK_DEVICE];
    check->simulator_use = !device                      ? SIMULATE_WITHOUT_GPU
                           : strcmp(device, "sim") == 0 ? SIMULATE_ALWAYS
                                                        : SIMULATE_BESIDE_GPU;
    if (check->simulator_use == SIMULATE_BESIDE_GPU && !parse_whole(device, MAX_GPUS - 1, &check->gpu))
        return fail(error, EXIT_USAGE, "--device takes a GPU's number or `sim`, not '%s'", device);
    if (values[CHECK_TIMEOUT] && !parse_seconds("timeout", values[CHECK_TIMEOUT], &check->timeout, error)) return false;
    return filters_check(&check->pinned, error) &&
           kernel_files_read(arguments, CHECK_OPTION_COUNT, GIVEN_OPERAND, &check->files, error) &&
           (check->files.count > 0 || fail(error, EXIT_USAGE, "name a file, as in `gemmlab check kernel.cu`"));
}

static bool add_line(Journal *table, const char *const *cells, size_t count, Error *error) {
    char *line = csv_line(cells, count);
    const bool ok = journal_append(table, line, error);
    free(line);
    return ok;
}

static bool add_row(Journal *table, const KernelFile *file, const CheckResult *result, Error *error) {
    const bool timed = !isnan(result->median_ms);
    const ShortText size = shape_text(result->problem.shape);
    const String label = kernel_file_label(file), ms = timed ? stringf("%.6g", result->median_ms) : (String){""};
    const String rate = timed ? stringf("%.6g", problem_flops(result->problem) / (1e6 * result->median_ms)) : ms;
    const char *op = word_name(&op_words, result->problem.op), *type = word_name(&type_words, result->problem.type);
    const char *const cells[] = {file->path, result->verdict.text, ms.text,         rate.text,   op, type, size.text,
                                 label.text, result->entry.text,   result->command, result->note};
    return add_line(table, cells, COUNT(cells), error);
}

static bool open_table(Journal *table, const char *path, Error *error) {
    static const char *const header[] = {"path", "verdict", "median_ms", "gflops",  "op",  "type",
                                         "size", "name",    "entry",     "command", "note"};
    return journal_create(table, path, error) && add_line(table, header, COUNT(header), error);
}

static bool check_all(Check *check, CheckContext *context, const CheckSettings *settings, ExitStatus *status,
                      Error *error) {
    FOR_EACH (file, &check->files) {
        CheckResult result;
        if (check->files.count > 1) printf("%s== %s\n", file > check->files.items ? "\n" : "", file->path);
        fflush(stdout);
        if (!check_file(context, file, settings, &result, error) ||
            (settings->timed && !add_row(&check->table, file, &result, error)))
            return false;
        if (result.status > *status) *status = result.status;
    }
    return true;
}

static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    const char *out = arguments->values[CHECK_OUT];
    Check check = {0};
    Supervisor supervisor = {0};
    bool ok = read_options(arguments, &check, error) && (!out || open_table(&check.table, out, error));
    if (ok) {
        ok = supervisor_open(&supervisor, error);
        CheckContext context = context_open(&supervisor, (int)check.gpu, check.timeout);
        context.simulator_use = check.simulator_use;
        ok = ok && check_all(&check, &context, &(CheckSettings){&check.pinned, arguments->values[CHECK_SHOW], out},
                             status, error);
        context_close(&context);
        supervisor_close(&supervisor);
    }
    journal_close(&check.table);
    kernel_files_free(&check.files);
    filters_free(&check.pinned);
    if (supervisor.interrupted_by) raise(supervisor.interrupted_by);
    return ok;
}

const CliCommand check_command = {
    {.name = "check",
     .operands = "FILE...",
     .summary = TR("Say whether your own kernel is right, and if not, why."),
     .options = options,
     .option_count = CHECK_OPTION_COUNT,
     .borrowed = kernel_options,
     .borrowed_count = KERNEL_OPTION_COUNT,
     .examples =
         (const char *const[]){
             "gemmlab check kernel.cu",
             "gemmlab check kernel.cu --size 1000 --block 16x16 --grid n/16,n/16 --show",
             "gemmlab check sums.cu --op gemv-t --args a,y,m,n,x=@weights",
             "gemmlab check --out marks.csv class/*.cu",
             NULL,
         }},
    execute,
};
