// gemmlab lab: one sweep on many machines, gathered into a folder and compared.
#include <signal.h>
#include <string.h>

#include "bench/cli/commands.h"
#include "bench/cli/run_options.h"
#include "bench/lab/board.h"
#include "bench/lab/lab_open.h"
#include "bench/lab/lab_run.h"
#include "bench/lab/slurm.h"
#include "bench/lab/slurm_commands.h"
#include "bench/lab/ssh.h"
#include "bench/sweep/selection.h"
#include "report/study.h"

// The options of `run` that say what is measured are numbered from LAB_OPTION_COUNT.
typedef enum {
    LAB_SLURM,
    LAB_SBATCH,
    LAB_SSH,
    LAB_MAX_LOAD,
    LAB_RESULTS,
    LAB_REPORT,
    LAB_PROGRAM,
    LAB_WAIT,
    LAB_DRY_RUN,
    // Options of `run` that make no sense here.
    LAB_OUT,
    LAB_RESUME,
    LAB_SAMPLES,
    LAB_KERNEL,
    LAB_OPTION_COUNT
} LabOption;

static const Option options[LAB_OPTION_COUNT] = {
    [LAB_SLURM] = {"slurm", "NODES", TR("submit a job to each of these machines, such as 'gpu[01-08]'")},
    [LAB_SBATCH] = {"sbatch", "ARG", TR("an option for sbatch, such as --partition=gpu; may be repeated"),
                    .passed_on = true},
    [LAB_SSH] = {"ssh", "NODES", TR("reach these machines by ssh, through ClusterShell")},
    [LAB_MAX_LOAD] = {"max-load", "PERCENT",
                      TR("with --ssh, wait while a machine is busier than this; by default, 50")},
    [LAB_RESULTS] = {"results", "DIR", TR("the folder that gets a CSV file from each machine")},
    [LAB_REPORT] = {"report", "DIR", TR("the folder of the report; by default, report/ among the results")},
    [LAB_PROGRAM] = {"program", "FILE", TR("the machines' own gemmlab; by default this one, which --ssh copies over")},
    [LAB_WAIT] = {"wait", "SECONDS",
                  TR("give up on a machine that is busy, or adds no row, this long; by default, 600")},
    [LAB_DRY_RUN] = {"dry-run", NULL, TR("print the commands, and run none")},
    [LAB_OUT] = {"out", "FILE"},
    [LAB_RESUME] = {"resume", "FILE"},
    [LAB_SAMPLES] = {"samples", "FILE"},
    [LAB_KERNEL] = {"kernel", "FILE"},
};

static bool check_choices(const char *const *values, Error *error) {
    if (values[LAB_OUT] || values[LAB_RESUME])
        return fail(error, EXIT_USAGE, "a lab names and resumes its files by itself: give their folder with --results");
    if (values[LAB_SAMPLES] || values[LAB_KERNEL])
        return fail(error, EXIT_USAGE,
                    "a lab does not carry the files of --%s: use it with `gemmlab run` on each machine, and then "
                    "`gemmlab report` on the results",
                    options[values[LAB_KERNEL] ? LAB_KERNEL : LAB_SAMPLES].name);
    if (!values[LAB_SLURM] && !values[LAB_SSH])
        return fail(error, EXIT_USAGE, "name the machines, as in --slurm 'gpu[01-08]' or --ssh 'lab[01-20]'");
    static const LabOption clashes[][2] = {{LAB_SLURM, LAB_SSH}, {LAB_SLURM, LAB_MAX_LOAD}, {LAB_SSH, LAB_SBATCH}};
    for (size_t i = 0; i < COUNT(clashes); i++)
        if (values[clashes[i][0]] && values[clashes[i][1]])
            return fail(error, EXIT_USAGE, "--%s and --%s cannot go together: drop one", options[clashes[i][0]].name,
                        options[clashes[i][1]].name);
    if (!values[LAB_RESULTS] || !*values[LAB_RESULTS])
        return fail(error, EXIT_USAGE, "say where to gather the results, as in --results results/lab");
    const char *program = values[LAB_PROGRAM];
    return !program || (*program && *program != '-' && !strchr(program, '\n')) ||
           fail(error, EXIT_USAGE, "--program takes gemmlab's name or path on the machines, such as /opt/bin/gemmlab");
}

static bool read_own_options(const Arguments *arguments, LabSettings *settings, Error *error) {
    const char *const *values = arguments->values;
    *settings = (LabSettings){values[LAB_SLURM] ? &slurm_engine : &ssh_engine,
                              values[LAB_SLURM] ? values[LAB_SLURM] : values[LAB_SSH],
                              values[LAB_RESULTS],
                              values[LAB_PROGRAM],
                              .wait = 600,
                              .max_load = 50};
    size_t lists = 0;
    FOR_EACH (given, &arguments->given) {
        lists += given->option == LAB_SLURM || given->option == LAB_SSH;
        if (given->option != LAB_SBATCH) continue;
        if (!slurm_check_option(given->value, error)) return false;
        command_add(&settings->sbatch, "%s", given->value);
    }
    return (lists == 1 || fail(error, EXIT_USAGE, "name all the machines in one list, as in lab01,lab02")) &&
           (!values[LAB_MAX_LOAD] || parse_amount("max-load", values[LAB_MAX_LOAD], &settings->max_load, error)) &&
           (!values[LAB_WAIT] || parse_seconds("wait", values[LAB_WAIT], &settings->wait, error));
}

// `run` is the sweep as `gemmlab run` would have read it. A mistake is found here, and not once on every machine.
static bool read_sweep(const Arguments *run, LabSettings *settings, Error *error) {
    Settings sweep;
    Registry registry = {0};
    const bool ok = run_settings(run, &sweep, error) && registry_load(&registry, error) &&
                    selection_check(&run->filters, &registry, error);
    free(registry.items);
    if (!ok) return false;
    settings->gpus = sweep.gpus == GPUS_NONE ? 0 : sweep.gpu + 1;

    CommandLine *words = &settings->sweep;
    command_add(words, "--lang=%s", language_code(error->language));
    if (!run->values[RUN_PRESET]) command_add(words, "--preset=%s", sweep.preset->name);
    for (int option = 0; option < RUN_RECORDED_COUNT; option++)
        if (run->values[option])
            command_add(words, "--%s%s%s", run_options[option].name, run_options[option].value ? "=" : "",
                        run->values[option]);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        if (run->filters.typed[axis]) command_add(words, "--%s=%s", axis_name(axis), run->filters.typed[axis]);
    return true;
}

// The report is of the whole folder, so a lab can be measured in parts.
static bool write_report(const Lab *lab, const char *folder, ExitStatus *status, Error *error) {
    const View view = view_default(error->language);
    Sources sources = {0};
    const bool ok =
        sources_read(&sources, &lab->settings->folder, 1, error) && study_write(&sources, &view, folder, error);
    if (sources.refusals.count) *status = EXIT_FINDING;
    sources_free(&sources);
    return ok;
}

static bool measure(Lab *lab, const char *report, ExitStatus *status, Error *error) {
    if (!study_check_folder(report, error) || !lab_run(lab, error)) return false;
    bool any_row = false, unfinished = false;
    FOR_EACH (node, &lab->nodes) {
        any_row = any_row || node->rows > 0;
        unfinished = unfinished || node->state != NODE_DONE;
        if (node->state != NODE_DONE || node->faults) *status = EXIT_FINDING;
    }
    board_print_closing(lab);
    printf(tr(error->language, "\nResults: %s\n"), lab->settings->folder);
    fflush(stdout);
    if (unfinished)
        say(error->language, "Each machine's messages are in %s/logs. The same command will do only the missing work.",
            lab->settings->folder);
    return lab->signal || !any_row || write_report(lab, report, status, error);
}

static bool print_commands(const Lab *lab) {
    lab->settings->engine->print(lab);
    fflush(stdout);
    size_t left = 0;
    FOR_EACH (node, &lab->nodes) left += node_is_active(node);
    say(lab->language, "Machines with work to do: %zu of %zu. Nothing was run.", left, lab->nodes.count);
    return true;
}

static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    const char *const *values = arguments->values;
    if (!check_choices(values, error)) return false;
    const char *run_values[RUN_OPTION_COUNT] = {0};
    memcpy(run_values, values + LAB_OPTION_COUNT, RUN_RECORDED_COUNT * sizeof *values);
    const Arguments run = {.values = run_values, .filters = arguments->filters};
    char *sweep_text = run_sweep_text(&run);
    char *report =
        values[LAB_REPORT] ? new_string("%s", values[LAB_REPORT]) : new_string("%s/report", values[LAB_RESULTS]);

    LabSettings settings;
    Lab lab = {0};
    bool ok = read_own_options(arguments, &settings, error) && read_sweep(&run, &settings, error);
    settings.sweep_text = sweep_text;
    ok = ok && lab_open(&lab, &settings, error) &&
         (values[LAB_DRY_RUN] ? print_commands(&lab) : measure(&lab, report, status, error));
    lab_close(&lab);
    lines_free(&settings.sweep);
    lines_free(&settings.sbatch);
    free(report);
    free(sweep_text);
    if (lab.signal) raise(lab.signal); // so that a shell's loop or script stops too
    return ok;
}

const CliCommand lab_command = {
    {.name = "lab",
     .summary = TR("Run one sweep on many machines, by Slurm or ssh, and compare them."),
     .options = options,
     .option_count = LAB_OPTION_COUNT,
     .borrowed = run_options,
     .borrowed_count = RUN_RECORDED_COUNT,
     .takes_filters = true,
     .examples =
         (const char *const[]){
             "gemmlab lab --ssh 'lab[01-20]' --results results/room --preset quick",
             "gemmlab lab --slurm 'gpu[01-08]' --sbatch --partition=gpu --sbatch --time=30 --results results/cluster",
             "gemmlab lab --ssh lab01,lab02 --results results/gemv --op gemv --device 0 --dry-run",
             NULL,
         }},
    execute,
};
