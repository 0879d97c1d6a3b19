#include "bench/check/check.h"

#include "bench/check/diagnose/diagnosis.h"
#include "core/command_line.h"

static const Method TIMING = {.seed = 1, .budget = 0.05};

// Every file of a class is timed at one size, unless it cannot take that.
static Shape timed_shape(const EntryPoint *entry, const Verdict *verdict, const Filters *pinned) {
    const UserKernel *kernel = &entry->kernel;
    const Case *largest = verdict->cases.items;
    for (const Case *one = largest; one < verdict->cases.items + verdict->cases.count; one++)
        if (!one->neighbour && one->tried && (!one->faults || case_needs_zeros(one))) largest = one;
    Shape shape = largest->shape;
    if (!pinned->sizes.count) operation_shape(kernel->op, operation(kernel->op)->score_size, &shape, &(Error){0});
    const bool launchable =
        entry->inferred.guess_passes || inferred_uses_own(kernel, &entry->inferred, shape, largest->block);
    return launchable && kernel_takes(kernel, &entry->inferred.call, shape, &(Error){0}) ? shape : largest->shape;
}

// The measurement has its own checks, so a function that is wrong at this size gets no time.
static bool take_time(EntryPoint *entry, const Verdict *verdict, const Filters *pinned, CheckResult *result,
                      Error *error) {
    UserKernel *kernel = &entry->kernel;
    const Shape shape = timed_shape(entry, verdict, pinned);
    const Call call = inferred_call(kernel, &entry->inferred, shape, verdict->cases.items[0].block);
    Request request = {REQUEST_MEASURE, .method = TIMING};
    Reply reply;
    if (!kernel_request(kernel, &call, shape, kernel->context->gpu, &request, error)) return false;
    request.invocation.zeroes_output =
        roles_mention(&call, "beta") || (verdict->kind == VERDICT_LIMITED && verdict->limit == LIMIT_ZEROED);
    const RequestStatus status = context_ask(kernel->context, &request, &reply);
    if (status == REQUEST_ABORTED) return *error = reply.error, false;
    const char *note = status == REQUEST_OK ? reply.outcome.note : reply.error.message;
    if (*note) append_text(result->note, sizeof result->note, "%s%s", *result->note ? "; " : "", note);
    if (status != REQUEST_OK || reply.outcome.reason != REASON_NONE) return true;
    result->problem.shape = shape;
    result->median_ms = reply.outcome.time.median;
    return true;
}

static bool judge(EntryPoint *entry, const CheckSettings *settings, CheckResult *result, Error *error) {
    Verdict verdict;
    const Diagnosis diag = {entry, &verdict, settings->pinned, error->language};
    bool ok = verdict_reach(entry, settings->pinned, &verdict, error);
    if (ok) print_call(&diag);
    if (ok && verdict.kind != VERDICT_CORRECT) print_symptom(&diag);
    ok = ok && (verdict.kind == VERDICT_CORRECT || print_cause(&diag, error)) &&
         (!settings->show || print_values(&diag, error));
    if (ok) {
        char *options = call_options(&diag);
        *result = (CheckResult){verdict.kind == VERDICT_CORRECT ? EXIT_OK : EXIT_FINDING,
                                verdict.kind,
                                verdict_text(&verdict),
                                kernel_name(&entry->kernel),
                                {entry->kernel.op, entry->kernel.type},
                                NAN};
        char *path = shell_word(entry->kernel.file->path);
        snprintf(result->command, sizeof result->command, "gemmlab check %s %s", path, options);
        if (*entry->others.text) snprintf(result->note, sizeof result->note, "not checked: %s", entry->others.text);
        free(path);
        free(options);
    }
    ok = ok && (!settings->timed || verdict.kind == VERDICT_WRONG || kernel_is_simulated(&entry->kernel) ||
                take_time(entry, &verdict, settings->pinned, result, error));
    if (ok && !isnan(result->median_ms))
        print_line(&diag, "Time: %.4g ms at size %s.", result->median_ms, shape_text(result->problem.shape).text);
    free(verdict.cases.items);
    return ok;
}

static void check_once(CheckContext *context, const KernelFile *file, size_t setting, Type type,
                       const CheckSettings *settings, CheckResult *result, Language language) {
    Error error = {.language = language};
    Program program;
    EntryPoint entry = {0};
    if (!program_open(&program, context, file, setting, &error) ||
        !entry_point_choose(&program, settings->pinned, type, &entry, &error) ||
        !judge(&entry, settings, result, &error)) {
        *result =
            (CheckResult){error.status, program.messages ? VERDICT_NO_COMPILE : VERDICT_UNDETERMINED, .median_ms = NAN};
        result->verdict = verdict_text(&(Verdict){result->kind});
        snprintf(result->note, sizeof result->note, "%s", error.message);
        fflush(stdout);
        program_print_messages(&program, stderr);
        if (!context_interrupted(context)) error_print(&error);
    }
    entry_point_free(&entry);
    program_close(&program);
}

static bool is_worse(const CheckResult *result, const CheckResult *other) {
    return result->status != other->status ? result->status > other->status : result->kind > other->kind;
}

bool check_file(CheckContext *context, const KernelFile *file, const CheckSettings *settings, CheckResult *result,
                Error *error) {
    const Set types = settings->pinned->types ? settings->pinned->types : SET(TYPE_NONE);
    size_t count = 0;
    for (Type type = TYPE_NONE; type < TYPE_COUNT; type++) {
        for (size_t setting = 0; (types & SET(type)) && setting < kernel_file_setting_count(file); setting++) {
            CheckResult one;
            if (count > 0) putchar('\n');
            check_once(context, file, setting, type, settings, &one, error->language);
            supervisor_dismiss(context->supervisor); // this code may have damaged its process
            if (context_interrupted(context)) return fail(error, EXIT_INTERNAL, "interrupted");
            if (count++ == 0 || is_worse(&one, result)) *result = one;
            if (kernel_file_setting_count(file) > 1 || set_has_several(types)) printf("=> %s\n", one.verdict.text);
        }
    }
    printf("verdict: %s\n", result->verdict.text);
    fflush(stdout);
    return true;
}
