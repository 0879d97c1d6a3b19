// gemmlab check: say whether a user's own kernels are right, and why not.
#include <math.h>

#include "bench/check/check.h"
#include "bench/check/jobs.h"
#include "bench/cli/check_options.h"
#include "bench/cli/commands.h"
#include "bench/cli/kernel_options.h"
#include "bench/host/parallel_for.h"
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
    CHECK_ARGV,
    CHECK_NO_MAIN,
    CHECK_JOBS,
    CHECK_OPTION_COUNT
} CheckOption;

static const Option options[CHECK_OPTION_COUNT] = {
    [CHECK_OP] = {"op", "OP", TR("what it should compute (by default, gemm, or else what it is seen to compute)"),
                  &op_words},
    [CHECK_TYPE] = {"type", "TYPE", TR("for a template (by default, f32)"), &type_words},
    [CHECK_SIZE] = {"size", "LIST", TR("judge it at these sizes only")},
    [CHECK_BLOCK] = {"block", "LIST", TR("judge it with these thread blocks: XxY, or X for Xx1")},
    [CHECK_DEVICE] = {"device", "N|sim",
                      TR("a GPU's number, or the simulator; by default, the first GPU if there is one")},
    [CHECK_TIMEOUT] = {"timeout", "SECONDS", TR("stop a launch that takes longer")},
    [CHECK_SHOW] = {"show", NULL, TR("print the inputs, and the expected and actual values, of a small case")},
    [CHECK_OUT] = {"out", "FILE", TR("create a CSV file with each file's verdict and time")},
    [CHECK_ARGV] = {"argv", "ARGS", TR("the arguments of the file's `main`")},
    [CHECK_NO_MAIN] = {"no-main", NULL, TR("do not run the file's `main`")},
    [CHECK_JOBS] = {"jobs", "N", TR("how many files to check at once; by default, one for each core")},
};

typedef struct {
    Filters pinned;
    KernelFiles files;
    double timeout;
    uint64_t jobs;
    DeviceChoice device;
    CheckSettings settings;
    Journal table;
    ExitStatus status;
} Check;

static bool read_options(const Arguments *arguments, Check *check, Error *error) {
    static const Axis axes[] = {
        [CHECK_OP] = AXIS_OP, [CHECK_TYPE] = AXIS_TYPE, [CHECK_SIZE] = AXIS_SIZE, [CHECK_BLOCK] = AXIS_BLOCK};
    const char *const *values = arguments->values;
    FOR_EACH (given, &arguments->given)
        if (given->option < COUNT(axes) && !filters_add(&check->pinned, axes[given->option], given->value, error))
            return false;
    if (!kernel_ops_check(check->pinned.ops, error)) return false;
    if (!device_choice_read(values[CHECK_DEVICE], &check->device, error)) return false;
    check->jobs = (uint64_t)available_threads().size;
    if (values[CHECK_JOBS] && (!parse_whole(values[CHECK_JOBS], 1024, &check->jobs) || check->jobs == 0))
        return fail(error, EXIT_USAGE, "--jobs takes a number from 1 to 1024, not '%s'", values[CHECK_JOBS]);
    if (!main_options_check(values[CHECK_ARGV], values[CHECK_NO_MAIN], error)) return false;
    check->settings = (CheckSettings){
        &check->pinned, values[CHECK_SHOW], values[CHECK_OUT], {values[CHECK_NO_MAIN], values[CHECK_ARGV]}};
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
    const ShortText size = problem_size_text(result->problem);
    const String label = kernel_file_label(file), ms = timed ? stringf("%.6g", result->median_ms) : (String){""};
    const double flops = timed ? problem_flops(result->problem) : 0;
    const String rate = flops > 0 ? stringf("%.6g", flops / (1e6 * result->median_ms)) : (String){""};
    const char *op = word_name(&op_words, result->problem.op), *type = word_name(&type_words, result->problem.type);
    const char *const cells[] = {file->path,
                                 result->verdict.text,
                                 ms.text,
                                 rate.text,
                                 op,
                                 type,
                                 size.text,
                                 label.text,
                                 result->entry.text,
                                 result->command,
                                 result->note,
                                 result->cause.text,
                                 result->functions.text,
                                 result->device.text,
                                 !*result->device.text  ? ""
                                 : result->uses_library ? "1"
                                                        : "0"};
    return add_line(table, cells, COUNT(cells), error);
}

static bool open_table(Journal *table, const char *path, Error *error) {
    static const char *const header[] = {"path", "verdict", "median_ms", "gflops", "op",
                                         "type", "size",    "name",      "entry",  "command",
                                         "note", "cause",   "functions", "device", "library"};
    return table_create(table, path, error) && add_line(table, header, COUNT(header), error);
}

static bool check_one(void *own, size_t number, int turns, void *result, Error *error) {
    const Check *check = own;
    const KernelFile *file = &check->files.items[number];
    if (check->files.count > 1) printf("%s== %s\n", number ? "\n" : "", file->path);
    fflush(stdout);
    Supervisor supervisor;
    bool ok = supervisor_open(&supervisor, error);
    CheckContext context = context_open(&supervisor, check->device.gpu, check->timeout);
    context.simulator_use = check->device.use;
    context.turns = turns;
    context_take_turn(&context, false);
    ok = ok && check_file(&context, file, &check->settings, result, error);
    context_close(&context);
    supervisor_close(&supervisor);
    if (supervisor.interrupted_by) raise(supervisor.interrupted_by);
    return ok;
}

static bool record(void *own, size_t number, const void *finished, Error *error) {
    Check *check = own;
    const CheckResult *result = finished;
    if (result->status > check->status) check->status = result->status;
    return !check->settings.timed || add_row(&check->table, &check->files.items[number], result, error);
}

// One at a time, they print as they go.
static bool check_all(Check *check, Error *error) {
    if (check->jobs > 1 && check->files.count > 1)
        return jobs_run(&(Jobs){check->files.count, check->jobs, sizeof(CheckResult), check, check_one, record}, error);
    for (size_t i = 0; i < check->files.count; i++) {
        CheckResult result;
        if (!check_one(check, i, 0, &result, error) || !record(check, i, &result, error)) return false;
    }
    return true;
}

static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    const char *out = arguments->values[CHECK_OUT];
    Check check = {0};
    // These would leave an OpenMP function with one thread, and its races unseen.
    unsetenv("OMP_THREAD_LIMIT");
    unsetenv("OMP_DYNAMIC");
    unsetenv("OMP_MAX_ACTIVE_LEVELS");
    const bool ok = read_options(arguments, &check, error) && (!out || open_table(&check.table, out, error)) &&
                    check_all(&check, error);
    *status = check.status;
    journal_close(&check.table);
    kernel_files_free(&check.files);
    filters_free(&check.pinned);
    return ok;
}

const CliCommand check_command = {
    {.name = "check",
     .operands = "FILE...",
     .summary = TR("Say whether your own kernel (.cu, .c, .cpp or .py) is right, and if not, why."),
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
