// gemmlab run: measure a sweep into a CSV file, and show what it found.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "bench/cli/commands.h"
#include "bench/cli/kernel_options.h"
#include "bench/cli/run_options.h"
#include "bench/sweep/resume.h"
#include "bench/sweep/sweep.h"
#include "core/command_line.h"
#include "core/results_read.h"
#include "report/closing_table.h"
#include "report/study.h"

typedef struct {
    const Arguments *typed;
    Arguments stored; // those of the run that is being resumed
    char *stored_words, *text;
    Settings settings;
    RowSet earlier, rows;
    Recorder recorder;
    Authorship authorship;
} Run;

// A file with no rows does not say what its sweep was, so the options must.
static bool recall_sweep(Run *run, const char *path, Error *error) {
    const bool absent = access(path, F_OK) != 0; // it is created with the other outputs, if it is wanted
    if (!absent && (!journal_reopen(&run->recorder.results, path, error) ||
                    !resume_read(&run->recorder.results, &run->earlier, error)))
        return false;
    if (run->earlier.rows.count == 0)
        return run_names_sweep(run->typed) ||
               fail(error, EXIT_USAGE,
                    "%s has no rows to resume: check the name, or add the sweep's options, such as --preset standard",
                    path);

    const char *stored = run->earlier.rows.items[0].sweep;
    if (run_names_sweep(run->typed) && strcmp(stored, run->text) != 0)
        return fail(error, EXIT_USAGE, "%s holds a different sweep (%s): give --resume without other options", path,
                    stored);
    kernel_files_free(&run->settings.kernels);
    free(run->text);
    run->text = new_string("%s", stored);
    run->stored_words = new_string("%s", stored);
    return (run_sweep_parse(&run_command.syntax, run->stored_words, &run->stored, error) &&
            run_settings(&run->stored, &run->settings, error)) ||
           fail(error, EXIT_USAGE, "the 'sweep' column of %s is damaged (%s): start a new run", path, error->message);
}

// Everything that will be written is tried before anything is measured.
static bool open_outputs(Run *run, const Sweep *sweep, Error *error) {
    const char *const *values = run->typed->values;
    Recorder *recorder = &run->recorder;
    const char *path = values[RUN_OUT] ? values[RUN_OUT] : values[RUN_RESUME];
    if (!recorder->results.descriptor &&
        !(path ? journal_create(&recorder->results, path, error)
               : journal_create_named(&recorder->results, sweep->machine.host.name, error)))
        return false;
    if (values[RUN_SAMPLES] &&
        !(values[RUN_RESUME] ? journal_reopen : journal_create)(&recorder->samples, values[RUN_SAMPLES], error))
        return false;
    return !values[RUN_REPORT] || study_check_folder(values[RUN_REPORT], error);
}

static void suggest_resuming(const Run *run, Language language) {
    static const RunOption outputs[] = {RUN_REPORT, RUN_SAMPLES};
    char *program = shell_word(program_invocation_name), *command = new_string("%s run", program);
    command = run_add_option(command, &run_options[RUN_RESUME], run->recorder.results.path);
    for (size_t i = 0; i < COUNT(outputs); i++)
        command = run_add_option(command, &run_options[outputs[i]], run->typed->values[outputs[i]]);
    FOR_EACH (given, &run->typed->given)
        if (given->option >= RUN_STUDY && given->option < RUN_STUDY + STUDY_OPTION_COUNT)
            command = run_add_option(command, &run_options[given->option], given->value);
    say(language, "The finished rows are kept. To go on: %s", command);
    free(command);
    free(program);
}

// `signal` gets the one that interrupted the sweep, if any did.
static bool measure(Run *run, int *signal, Error *error) {
    Sweep sweep;
    bool ok = sweep_open(&sweep, &run->settings, run->text, &run->earlier, error), begun = false;
    if (ok && run->typed->values[RUN_DRY_RUN]) {
        sweep_print(&sweep, error->language);
    } else if (ok) {
        begun = open_outputs(run, &sweep, error);
        ok = begun && sweep_measure(&sweep, &run->recorder, error);
    }
    *signal = sweep_close(&sweep);
    if (!ok && begun && run->recorder.results.size > 0) suggest_resuming(run, error->language);
    return ok;
}

// What is shown is read back from the file, so every number traces to a row.
static bool present(Run *run, ExitStatus *status, Error *error) {
    const Recorder *recorder = &run->recorder;
    if (!results_read_file(recorder->results.path, &run->rows, error)) return false;
    FOR_EACH (row, &run->rows.rows)
        if (status_is_finding(row->status)) *status = EXIT_FINDING;

    closing_table_print(stdout, error->language, &run->rows);
    printf(tr(error->language, "\nResults: %s\n"), recorder->results.path);
    if (recorder->samples.size > 0) printf(tr(error->language, "Samples: %s\n"), recorder->samples.path);
    fflush(stdout);
    const char *folder = run->typed->values[RUN_REPORT];
    return !folder || study_write_run(&run->rows, &run->authorship, folder, run->settings.gpus != GPUS_NONE, error);
}

static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    const char *resume = arguments->values[RUN_RESUME];
    Run run = {.typed = arguments, .text = run_sweep_text(arguments)};
    int signal = 0;
    const bool ok = run_settings(arguments, &run.settings, error) &&
                    authorship_read(arguments, RUN_STUDY, arguments->values[RUN_REPORT], &run.authorship, error) &&
                    (!resume || recall_sweep(&run, resume, error)) && measure(&run, &signal, error) &&
                    (signal || arguments->values[RUN_DRY_RUN] || present(&run, status, error));
    recorder_close(&run.recorder);
    authorship_free(&run.authorship);
    row_set_free(&run.earlier);
    row_set_free(&run.rows);
    kernel_files_free(&run.settings.kernels);
    arguments_free(&run.stored);
    free(run.stored_words);
    free(run.text);
    if (signal) raise(signal); // so that a shell's loop or script stops too
    return ok;
}

const CliCommand run_command = {
    {.name = "run",
     .summary = TR("Verify and time a sweep of kernels, and write a CSV file."),
     .options = run_options,
     .option_count = RUN_OPTION_COUNT,
     .borrowed = kernel_options,
     .borrowed_count = KERNEL_OPTION_COUNT,
     .takes_filters = true,
     .examples =
         (const char *const[]){
             "gemmlab run --preset quick --report study",
             "gemmlab run --type i32 --size 2048 --variant serial,naive,tiled --block 16x16",
             "gemmlab run --op gemv --type f32 --size 100000x100 --block 128,256,512",
             "gemmlab run --type f32 --size 256:1024:x2 --variant omp --threads 1,2,4",
             "gemmlab run --kernel mine.cu --define TILE=8,16,32 --report study",
             "gemmlab run --resume results/lab3.csv",
             NULL,
         }},
    execute,
};
