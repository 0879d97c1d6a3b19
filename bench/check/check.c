#include "bench/check/check.h"

#include <math.h>
#include <stdlib.h>

#include "bench/check/diagnose/diagnosis.h"
#include "core/command_line.h"

static const Method TIMING = {.seed = 1, .allowance = 0.05};

// Every file of a class is timed at one size, unless it cannot take that.
static Shape timed_shape(const Choice *choice, const Verdict *verdict, const Filters *pinned) {
    const Subject *subject = &choice->subject;
    const Case *largest = verdict->cases.items;
    for (const Case *one = largest; one < verdict->cases.items + verdict->cases.count; one++)
        if (!one->neighbour && one->tried && (!one->faults || case_needs_zeros(one))) largest = one;
    Shape shape = largest->shape;
    if (!pinned->sizes.count) operation_shape(subject->op, operation(subject->op)->score_size, &shape, &(Error){0});
    const bool launchable =
        choice->settled.guess_passes || settled_uses_own(subject, &choice->settled, shape, largest->block);
    return launchable && subject_takes(subject, &choice->settled.call, shape, &(Error){0}) ? shape : largest->shape;
}

// The measurement has its own checks, so a function that is wrong at this size gets no time.
static bool take_time(Choice *choice, const Verdict *verdict, const Filters *pinned, CheckResult *result,
                      Error *error) {
    Subject *subject = &choice->subject;
    const Shape shape = timed_shape(choice, verdict, pinned);
    const Call call = settled_call(subject, &choice->settled, shape, verdict->cases.items[0].block);
    Request request = {REQUEST_MEASURE, .method = TIMING};
    Reply reply;
    if (!subject_request(subject, &call, shape, subject->program->rig->gpu, &request, error)) return false;
    request.invocation.zeroes_output =
        roles_mention(&call, "beta") || (verdict->kind == VERDICT_LIMITED && verdict->limit == LIMIT_ZEROED);
    const Asked asked = rig_ask(subject->program->rig, &request, &reply);
    if (asked == ASKED_STOP) return *error = reply.error, false;
    const char *note = asked == ASKED_OK ? reply.outcome.note : reply.error.message;
    if (*note) append_text(result->note, sizeof result->note, "%s%s", *result->note ? "; " : "", note);
    if (asked != ASKED_OK || reply.outcome.reason != REASON_NONE) return true;
    result->problem.shape = shape;
    result->median_ms = reply.outcome.time.median;
    return true;
}

static bool judge(Choice *choice, const CheckSettings *settings, CheckResult *result, Error *error) {
    Verdict verdict;
    const Telling telling = {choice, &verdict, settings->pinned, error->language};
    bool ok = verdict_reach(choice, settings->pinned, &verdict, error);
    if (ok) tell_call(&telling);
    if (ok && verdict.kind != VERDICT_CORRECT) tell_symptom(&telling);
    ok = ok && (verdict.kind == VERDICT_CORRECT || tell_cause(&telling, error)) &&
         (!settings->show || tell_values(&telling, error));
    if (ok) {
        char *options = tell_options(&telling);
        *result = (CheckResult){verdict.kind == VERDICT_CORRECT ? EXIT_OK : EXIT_FINDING,
                                verdict_text(&verdict),
                                subject_name(&choice->subject),
                                {choice->subject.op, choice->subject.type},
                                NAN};
        char *path = shell_word(choice->subject.program->file->path);
        snprintf(result->command, sizeof result->command, "gemmlab check %s %s", path, options);
        if (*choice->others.text) snprintf(result->note, sizeof result->note, "not checked: %s", choice->others.text);
        free(path);
        free(options);
    }
    ok = ok && (!settings->timed || verdict.kind == VERDICT_WRONG ||
                take_time(choice, &verdict, settings->pinned, result, error));
    if (ok && !isnan(result->median_ms))
        tell(&telling, "Time: %.4g ms at size %s.", result->median_ms, shape_text(result->problem.shape).text);
    free(verdict.cases.items);
    return ok;
}

static void check_once(Rig *rig, const KernelFile *file, size_t setting, Type type, const CheckSettings *settings,
                       CheckResult *result, Language language) {
    Error error = {.language = language};
    Program program;
    Choice choice = {0};
    if (!program_open(&program, rig, file, setting, &error) ||
        !choose(&program, settings->pinned, type, &choice, &error) || !judge(&choice, settings, result, &error)) {
        *result = (CheckResult){error.status, .median_ms = NAN};
        snprintf(result->verdict.text, sizeof result->verdict.text, program.messages ? "no-compile" : "undetermined");
        snprintf(result->note, sizeof result->note, "%s", error.message);
        fflush(stdout);
        program_print_messages(&program, stderr);
        if (!rig->supervisor->interrupted_by) error_print(&error);
    }
    choice_free(&choice);
    program_close(&program);
}

// Of two verdicts with one exit status, "wrong" is worse than "limited", which the alphabet happens to say too.
static bool is_worse(const CheckResult *result, const CheckResult *other) {
    return result->status != other->status ? result->status > other->status
                                           : *result->verdict.text > *other->verdict.text;
}

bool check_file(Rig *rig, const KernelFile *file, const CheckSettings *settings, CheckResult *result, Error *error) {
    const Set types = settings->pinned->types ? settings->pinned->types : SET(TYPE_NONE);
    size_t count = 0;
    for (Type type = TYPE_NONE; type < TYPE_COUNT; type++) {
        for (size_t setting = 0; (types & SET(type)) && setting < kernel_file_setting_count(file); setting++) {
            CheckResult one;
            if (count > 0) putchar('\n');
            check_once(rig, file, setting, type, settings, &one, error->language);
            supervisor_dismiss(rig->supervisor); // whatever this code has done to its process, the next must not suffer
            if (rig->supervisor->interrupted_by) return fail(error, EXIT_INTERNAL, "interrupted");
            if (count++ == 0 || is_worse(&one, result)) *result = one;
            if (kernel_file_setting_count(file) > 1 || set_has_several(types)) printf("=> %s\n", one.verdict.text);
        }
    }
    printf("verdict: %s\n", result->verdict.text);
    fflush(stdout);
    return true;
}
