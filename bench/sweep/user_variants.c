#include "bench/sweep/user_variants.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/check/cases.h"
#include "core/hash.h"

// The worker makes the real one from the request.
static const Code guest_code = {0};

static void entrant_free(Entrant *entrant) {
    choice_free(&entrant->choice);
    program_close(&entrant->program);
    free(entrant);
}

// A file may well be called naive.cu.
static bool choose_label(const Entrants *entrants, const Registry *registry, Entrant *entrant, Error *error) {
    const KernelFile *file = entrant->program.file;
    entrant->label = kernel_file_label(file);
    for (size_t i = 0; i < registry->count; i++) {
        const Entrant *other = entrant_at(entrants, i);
        if (strcasecmp(registry->items[i].family->name, entrant->label.text) != 0 ||
            (other && other->program.file == file))
            continue;
        if (other || file->name)
            return fail(error, EXIT_USAGE, "two variants would be called '%s': put --name LABEL after %s",
                        entrant->label.text, file->path);
        entrant->label = string_format("my-%s", entrant->label.text);
    }
    return true;
}

static String params_of(const Entrant *entrant) {
    const Defines *defines = &entrant->program.defines;
    String params = {""};
    for (size_t i = 0; i < defines->count; i++)
        append_text(params.text, sizeof params.text, " %s=%s", defines->items[i].name.text,
                    defines->items[i].value.text);
    if (entrant->program.file->grid)
        append_text(params.text, sizeof params.text, " grid=%s", entrant->program.file->grid);
    return string_format("%s", params.text + (*params.text != '\0'));
}

// A kernel that reads its output, even to multiply it by a beta of 0, cannot be given a poisoned one.
static bool find_zeroing(Entrant *entrant, Error *error) {
    Subject *subject = &entrant->choice.subject;
    const Settled *settled = &entrant->choice.settled;
    entrant->zeroes_output = roles_mention(&settled->call, "beta");
    if (entrant->zeroes_output || settled->score < SCORE_PASSED) return true;
    const bool only_own = !settled->guess_passes && settled->own.scope == OWN_ONE_SIZE;
    Case probe = {search_shape(subject, &settled->call, only_own ? PROBE_OWN : PROBE_SQUARE)};
    if (subject_takes(subject, &settled->call, probe.shape, &(Error){0}) && !case_try(&entrant->choice, &probe, error))
        return false;
    entrant->zeroes_output = case_needs_zeros(&probe);
    return true;
}

static void announce(const Entrant *entrant, Language language) {
    const Subject *subject = &entrant->choice.subject;
    const char *label = entrant->label.text;
    char *roles = roles_text(subject, &entrant->choice.settled.call);
    say(language, "%s%s%s is `%s` in %s, with --args %s.", label, *entrant->params.text ? " " : "",
        entrant->params.text, subject_name(subject).text, word_name(&type_words, subject->type), roles);
    free(roles);
    if (entrant->zeroes_output) say(language, "%s reads its output, so zeroing that is part of its time.", label);
    if (subject->host_pointers && subject->on_gpu)
        say(language, "%s takes host pointers, so its transfers are part of its time.", label);
    if (subject->traits.openacc && !subject->on_gpu)
        say(language, "%s has OpenACC loops, but they run on the host here.", label);
    if (entrant->choice.settled.score < SCORE_PASSED)
        say(language, "%s seems to be wrong: `gemmlab check %s` says why.", label, entrant->program.file->path);
}

// Rows store this, and --resume compares it, so it must not change.
static uint64_t mix_text(uint64_t seed, const char *text) {
    for (; *text; text++) seed = mix(seed, (unsigned char)*text);
    return seed;
}

static bool enter(Entrants *entrants, Entrant *entrant, Registry *registry, Error *error) {
    const Subject *subject = &entrant->choice.subject;
    if (!choose_label(entrants, registry, entrant, error) || !find_zeroing(entrant, error)) return false;
    const bool kernel = subject->function->is_kernel, threads = !subject->on_gpu && subject->traits.openmp;
    const OwnLaunch *own = &entrant->choice.settled.own;
    const Call call = settled_call(subject, &entrant->choice.settled,
                                   own->size.n ? own->size : shape_for(subject->op, 1, 1, 1), (Block){0});
    entrant->block = kernel ? call_block(&call) : (Block){0};
    entrant->params = params_of(entrant);
    snprintf(entrant->version.text, sizeof entrant->version.text, "source %08x",
             (unsigned)mix_text(1, entrant->program.text));
    entrant->family = (Family){entrant->label.text,
                               subject->on_gpu ? DEVICE_GPU : DEVICE_CPU,
                               kernel    ? KNOB_BLOCK
                               : threads ? KNOB_THREADS
                                         : KNOB_NONE,
                               NULL,
                               "",
                               .is_guest = true};
    entrant->index = registry->count;
    Variant variant = {&entrant->family, subject->op, SET(subject->type)};
    variant.code[subject->type] = &guest_code;
    APPEND(registry, variant);
    APPEND(&entrants->all, entrant);
    announce(entrant, error->language);
    return true;
}

typedef struct {
    Type type;
    bool is_template; // so that it would take any other
} Typing;

// The function is entered unless --type leaves its type out.
static bool add_entrant(Entrants *entrants, const KernelFile *file, size_t setting, Type type, const Filters *typed,
                        Registry *registry, Typing *found, Error *error) {
    Entrant *entrant = allocate(1, sizeof *entrant);
    bool ok = program_open(&entrant->program, &entrants->rig, file, setting, error) &&
              choose(&entrant->program, typed, type, &entrant->choice, error);
    const Subject *subject = &entrant->choice.subject;
    *found = (Typing){subject->type, subject->any_type};
    const bool wanted = ok && (!typed->types || (typed->types & SET(found->type)));
    if (ok && !wanted && !found->is_template)
        ok = fail(error, EXIT_USAGE, "`%s` works in %s: drop --type, or change it", subject_name(subject).text,
                  word_name(&type_words, found->type));
    ok = ok && (!wanted || enter(entrants, entrant, registry, error));
    if (!ok) program_print_messages(&entrant->program, stderr);
    if (!ok || !wanted) entrant_free(entrant);
    return ok;
}

// Of several types, a template takes them all, and any other function the one that it has.
static bool add_types(Entrants *entrants, const KernelFile *file, size_t setting, const Filters *typed,
                      Registry *registry, Error *error) {
    const bool one = __builtin_popcount(typed->types) == 1;
    Typing first, later;
    bool ok = add_entrant(entrants, file, setting, one ? (Type)__builtin_ctz(typed->types) : TYPE_NONE, typed, registry,
                          &first, error);
    for (Type type = TYPE_F32; ok && first.is_template && type < TYPE_COUNT; type++)
        if (type != first.type && (typed->types & SET(type)))
            ok = add_entrant(entrants, file, setting, type, typed, registry, &later, error);
    return ok;
}

// Unless the user says otherwise, a race is run in the entrants' own operation and types, and at a size that they take.
static bool narrow_filters(Entrants *entrants, const Filters *typed, Error *error) {
    bool ok = true;
    for (Axis axis = 0; axis < AXIS_COUNT && ok; axis++)
        ok = !typed->typed[axis] || filters_add(&entrants->filters, axis, typed->typed[axis], error);
    for (size_t i = 0; i < entrants->all.count && ok; i++) {
        const Choice *choice = &entrants->all.items[i]->choice;
        const Shape fixed = choice->settled.call.fixed;
        ok = filters_add(&entrants->filters, AXIS_OP, word_name(&op_words, choice->subject.op), error) &&
             (typed->types ||
              filters_add(&entrants->filters, AXIS_TYPE, word_name(&type_words, choice->subject.type), error)) &&
             (typed->sizes.count || !fixed.n ||
              filters_add(&entrants->filters, AXIS_SIZE, shape_text(fixed).text, error));
    }
    return ok;
}

bool entrants_open(Entrants *entrants, Supervisor *supervisor, const Settings *settings, Registry *registry,
                   Error *error) {
    const Filters *typed = settings->filters;
    if (!kernel_ops_check(typed->ops, error)) return false;
    entrants->rig = rig_open(supervisor, settings->gpus == GPUS_NONE ? -1 : settings->gpu, settings->timeout);
    bool ok = true;
    for (const KernelFile *file = settings->kernels.items;
         ok && file < settings->kernels.items + settings->kernels.count; file++)
        for (size_t setting = 0; ok && setting < kernel_file_setting_count(file); setting++)
            ok = add_types(entrants, file, setting, typed, registry, error);
    rig_close(&entrants->rig);
    return ok && narrow_filters(entrants, typed, error);
}

bool entrants_check_rows(const Entrants *entrants, const RowSet *earlier, Error *error) {
    for (size_t i = 0; i < entrants->all.count; i++) {
        const Entrant *entrant = entrants->all.items[i];
        for (const Row *row = earlier->rows.items; row < earlier->rows.items + earlier->rows.count; row++)
            if (strcmp(row->variant, entrant->label.text) == 0 && strcmp(row->library, entrant->version.text) != 0)
                return fail(error, EXIT_USAGE,
                            "%s has changed since those rows were measured: restore it, or start a new run",
                            entrant->program.file->path);
    }
    return true;
}

Entrant *entrant_at(const Entrants *entrants, size_t index) {
    for (size_t i = 0; i < entrants->all.count; i++)
        if (entrants->all.items[i]->index == index) return entrants->all.items[i];
    return NULL;
}

const char *entrant_model(const Entrant *entrant) { return entrant->family.device == DEVICE_GPU ? "naive" : "omp"; }

bool entrant_suits(const Entrant *entrant, Block block) {
    const Subject *subject = &entrant->choice.subject;
    const bool tied = defines_mention(&entrant->program.defines, "block");
    const bool flexible = entrant->choice.settled.guess_passes && (tied || !subject->traits.tiled);
    return block_equal(block, entrant->block) || (flexible && launches_suit(subject, entrant->block, block));
}

bool entrant_invoke(Entrant *entrant, Request *request, Outcome *outcome) {
    Subject *subject = &entrant->choice.subject;
    const Point point = request->point;
    const Block block = block_equal(point.block, entrant->block) ? (Block){0} : point.block;
    const Call call = settled_call(subject, &entrant->choice.settled, point.problem.shape, block);
    Error error = {0};
    const bool ok = subject_takes(subject, &call, point.problem.shape, &error) &&
                    subject_request(subject, &call, point.problem.shape, point.gpu, request, &error);
    request->point = point;
    request->invocation.zeroes_output = entrant->zeroes_output;
    *outcome = (Outcome){.reason = REASON_UNSUPPORTED};
    snprintf(outcome->note, sizeof outcome->note, "%.*s", NOTE_SIZE - 1, error.message);
    return ok;
}

void entrants_close(Entrants *entrants) {
    for (size_t i = 0; i < entrants->all.count; i++) entrant_free(entrants->all.items[i]);
    free(entrants->all.items);
    filters_free(&entrants->filters);
}
