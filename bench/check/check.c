#include "bench/check/check.h"

#include <string.h>

#include "bench/check/diagnose/diagnosis.h"
#include "bench/check/timing.h"
#include "bench/check/verdict/judge.h"
#include "bench/explain/advice.h"
#include "bench/explain/profiling.h"
#include "bench/user/host_run.h"
#include "bench/user/simulate.h"
#include "core/command_line.h"

static String device_name(const UserKernel *kernel) {
    const CheckContext *context = kernel->context;
    return stringf("%s", kernel_is_simulated(kernel) ? "simulator"
                         : kernel->on_gpu            ? context->survey.gpus[context->gpu].name
                                                     : context->host.cpu);
}

static void describe(const Diagnosis *diag, CheckResult *result) {
    const UserKernel *kernel = &diag->entry->kernel;
    char *options = call_options(diag), *path = shell_word(kernel->file->path);
    result->kind = diag->verdict->kind;
    result->status = result->kind == VERDICT_CORRECT ? EXIT_OK : EXIT_FINDING;
    result->verdict = verdict_text(diag->verdict);
    result->device = device_name(kernel);
    result->uses_library = verdict_uses_library(kernel, diag->verdict);
    snprintf(result->command, sizeof result->command, "gemmlab check %s %s", path, options);
    free(path);
    free(options);
}

static bool take_time(const Diagnosis *diag, Verdict *verdict, const CheckSettings *settings, CheckResult *result,
                      Error *error) {
    if (!settings->timed || verdict->kind == VERDICT_WRONG || kernel_is_simulated(&diag->entry->kernel)) return true;
    // Every timed launch after the first would add up what the one before it left.
    if (verdict_sums_in_place(verdict)) {
        snprintf(result->note, sizeof result->note, "not timed: it overwrites its input");
        return true;
    }
    if (!time_entry(diag->entry, verdict, settings, result, error)) return false;
    const ShortText size = problem_size_text(result->problem);
    if (verdict->kind == VERDICT_WRONG)
        tell_cause(diag, (SourceLine){0}, "it failed while it was timed at size %s: %s", size.text, result->note);
    if (!isnan(result->median_ms)) print_line(diag, "Time: %.4g ms at size %s.", result->median_ms, size.text);
    if (isnan(result->median_ms)) result->problem.shape = (Shape){0};
    return true;
}

// A kernel that the simulator cannot profile gets no line.
static void print_speed(const Diagnosis *diag) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Filters *pinned = diag->pinned;
    const Block block = pinned->blocks.count ? diag->verdict->cases.items[0].block : (Block){0};
    Explanation explanation = {.language = diag->language};
    if (diag->verdict->kind > VERDICT_LIMITED || !kernel_can_simulate(kernel) ||
        !profile_entry(diag->entry, pinned, block, STEPS_FOR_CHECK, &explanation, &(Error){0}))
        return;
    const Bottlenecks found = bottlenecks_find(&explanation);
    char *path = shell_word(kernel->file->path);
    if (found.count > 0)
        print_line(diag, "It could be faster. %s. `gemmlab explain %s` gives the cure.",
                   bottleneck_statement(&explanation, found.items).text, path);
    free(path);
}

static bool judge(EntryPoint *entry, const CheckSettings *settings, CheckResult *result, Error *error) {
    Verdict verdict;
    const Diagnosis diag = {entry, &verdict, settings->pinned, error->language, &result->cause};
    *result =
        (CheckResult){.entry = kernel_name(&entry->kernel), .problem = {entry->kernel.op, entry->kernel.type}, NAN};
    bool ok = verdict_reach(entry, settings->pinned, &verdict, error);
    if (ok) print_call(&diag);
    ok = ok && print_faults(&diag, error) && (!settings->show || print_values(&diag, error)) &&
         take_time(&diag, &verdict, settings, result, error);
    if (ok) print_script_notes(&diag), print_speed(&diag);
    if (ok) describe(&diag, result);
    verdict_free(&verdict);
    return ok;
}

static CheckResult refuse(const Program *program, const Error *error) {
    CheckResult result = {error->status, program->messages ? VERDICT_NO_COMPILE : VERDICT_UNDETERMINED,
                          .median_ms = NAN};
    result.verdict = verdict_text(&(Verdict){result.kind});
    snprintf(result.note, sizeof result.note, "%s", error->message);
    fflush(stdout);
    program_print_messages(program, stderr);
    bool has_hard_space = false;
    FOR_EACH (file, &program->source) has_hard_space |= program->messages && strstr(file->text, "\u00a0");
    if (has_hard_space)
        say(error->language,
            "it has non-breaking spaces, as text from slides or the web does: replace them with plain ones");
    if (!context_interrupted(program->context)) error_print(error);
    return result;
}

static bool is_worse(const CheckResult *result, const CheckResult *other) {
    return result->status != other->status ? result->status > other->status : result->kind > other->kind;
}

static CheckResult check_entry(Program *program, EntryPoint *entry, const CheckSettings *settings, Language language) {
    Error error = entry->trouble.status ? entry->trouble : (Error){.language = language};
    CheckResult result;
    free(program->messages);
    program->messages = entry->messages;
    entry->messages = NULL;
    if (error.status || !judge(entry, settings, &result, &error)) result = refuse(program, &error);
    result.entry = kernel_name(&entry->kernel);
    result.functions = stringf("%s: %s", result.entry.text, result.verdict.text);
    return result;
}

// The file gets its worst function's verdict. Among functions with that verdict, the fastest gives the time.
static CheckResult check_entries(Program *program, EntryPoints *entries, const CheckSettings *settings,
                                 Language language) {
    CheckResult worst = {0};
    String functions = {""};
    bool uses_library = false;
    FOR_EACH (entry, entries) {
        if (context_interrupted(program->context)) break;
        if (entry > entries->items) putchar('\n');
        const CheckResult one = check_entry(program, entry, settings, language);
        supervisor_dismiss(program->context->supervisor); // this code may have damaged its process
        if (entries->count > 1) printf("=> %s\n", one.functions.text);
        string_join(&functions, "; ", one.functions.text);
        uses_library |= one.uses_library;
        if (entry == entries->items || is_worse(&one, &worst) ||
            (!is_worse(&worst, &one) && one.median_ms < worst.median_ms))
            worst = one;
    }
    const char *others = entries->items[0].others.text;
    if (*others) {
        puts(trf(language, "The file also has %s, which did not seem to compute this, and can be named with --entry.",
                 others)
                 .text);
        append_text(worst.note, sizeof worst.note, "%snot checked: %s", *worst.note ? "; " : "", others);
    }
    worst.functions = functions;
    worst.uses_library = uses_library;
    return worst;
}

static void print_script_run(const HostRun *run, Language language) {
    if (run->calls.count)
        puts(tr(language, TR("The script was run with no GPU, and its launches were watched.")));
    else if (*run->trouble.text)
        puts(trf(language, "The script stopped before any launch (%s). If it needs arguments, give --argv.",
                 run->trouble.text)
                 .text);
}

static void print_setting(const Program *program, const EntryPoints *entries, MainOptions main, Language language) {
    const HostRun *main_run = &program->main_run;
    bool is_simulated = false;
    FOR_EACH (entry, entries) is_simulated |= kernel_is_simulated(&entry->kernel);
    if (is_simulated)
        puts(tr(language, program->context->simulator_use == SIMULATE_ALWAYS
                              ? TR("It runs in the simulator, which gives no times.")
                              : TR("There is no usable GPU, so it runs in the simulator, which gives no times.")));
    if (program_is_script(program))
        print_script_run(main_run, language);
    else if (!main.is_skipped && host_run_is_ruled_out(program))
        puts(tr(language, TR("Its `main` was not run, since --define ties a macro to the size or the block. Check "
                             "without that to test its buffers and copies.")));
    else if (main_run->wants_input)
        puts(tr(language, TR("Its `main` waits for input, and gets none, so the rest was read from the text.")));
    else if (*main_run->trouble.text && main_run->is_built)
        puts(trf(language,
                 "Its `main` stopped early (%s), so the rest was read from the text. If it needs arguments, give "
                 "--argv.",
                 main_run->trouble.text)
                 .text);
    else if (*main_run->trouble.text)
        puts(trf(language, "Its `main` could not be built (%s), so its launches were read from the text.",
                 main_run->trouble.text)
                 .text);
    else if (main_run->is_built)
        puts(tr(language,
                TR("Its `main` was run against the simulator, with its launches, buffers and copies watched.")));
}

static CheckResult check_once(CheckContext *context, const KernelFile *file, size_t setting, Type type,
                              const CheckSettings *settings, Language language) {
    Error error = {.language = language};
    Program program;
    EntryPoints entries = {0};
    bool ok = program_open(&program, context, file, setting, type, settings->main, &error) &&
              host_run_main(&program, settings->main, &error);
    ok = ok && entry_points_find(&program, settings->pinned, type, &entries, &error);
    if (ok) print_setting(&program, &entries, settings->main, language);
    CheckResult result = ok ? check_entries(&program, &entries, settings, language) : refuse(&program, &error);
    if (ok && *program.main_run.trouble.text)
        append_text(result.note, sizeof result.note, "%smain not checked: %s", *result.note ? "; " : "",
                    program.main_run.trouble.text);
    FOR_EACH (entry, &entries) entry_point_free(entry);
    free(entries.items);
    program_close(&program);
    return result;
}

bool check_file(CheckContext *context, const KernelFile *file, const CheckSettings *settings, CheckResult *result,
                Error *error) {
    const Set types = settings->pinned->types ? settings->pinned->types : SET(TYPE_NONE);
    size_t count = 0;
    for (Type type = TYPE_NONE; type < TYPE_COUNT; type++) {
        for (size_t setting = 0; (types & SET(type)) && setting < kernel_file_setting_count(file); setting++) {
            if (count > 0) putchar('\n');
            const CheckResult one = check_once(context, file, setting, type, settings, error->language);
            supervisor_dismiss(context->supervisor);
            if (context_interrupted(context)) return fail(error, EXIT_INTERNAL, "interrupted");
            if (count++ == 0 || is_worse(&one, result)) *result = one;
            if (kernel_file_setting_count(file) > 1 || set_has_several(types)) printf("=> %s\n", one.verdict.text);
        }
    }
    printf("verdict: %s\n", result->verdict.text);
    fflush(stdout);
    return true;
}
