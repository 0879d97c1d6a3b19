#include "bench/sweep/user_variants.h"

#include <string.h>
#include <strings.h>

#include "bench/check/verdict/trial.h"
#include "core/hash.h"

// The registry needs a Code. The worker makes the real one from the request.
static const Code placeholder_code = {0};

static void user_variant_free(UserVariant *user) {
    entry_point_free(&user->entry);
    program_close(&user->program);
    free(user->blocks.items);
    free(user);
}

// A file named after a built-in variant, such as naive.cu, gets the prefix my-.
static bool choose_label(const UserVariants *users, const Registry *registry, UserVariant *user, Error *error) {
    const KernelFile *file = user->program.file;
    user->label = kernel_file_label(file);
    for (size_t i = 0; i < registry->count; i++) {
        const UserVariant *other = user_variant_at(users, i);
        if (strcasecmp(registry->items[i].family->name, user->label.text) != 0 ||
            (other && other->program.file == file))
            continue;
        if (other || file->name)
            return fail(error, EXIT_USAGE, "two variants would be called '%s': put --name LABEL after %s",
                        user->label.text, file->path);
        user->label = stringf("my-%s", user->label.text);
    }
    return true;
}

static String params_of(const UserVariant *user) {
    const Defines *defines = &user->program.defines;
    String params = {""};
    FOR_EACH (define, defines) string_join(&params, " ", stringf("%s=%s", define->name.text, define->value.text).text);
    if (user->program.file->grid) string_join(&params, " ", stringf("grid=%s", user->program.file->grid).text);
    if (user->program.file->layout) string_join(&params, " ", stringf("layout=%s", user->program.file->layout).text);
    const Call *call = &user->entry.inferred.call;
    if (user->family.knob == KNOB_THREADS && kernel_follows_block(&user->entry.kernel, call))
        string_join(&params, " ", stringf("block=%s", block_text(call_block(call)).text).text);
    return params;
}

// A kernel that reads its output, even to multiply it by a beta of 0, cannot be given a poisoned one.
static bool find_zeroing(UserVariant *user, Error *error) {
    UserKernel *kernel = &user->entry.kernel;
    const InferredCall *inferred = &user->entry.inferred;
    user->zeroes_output = roles_mention(&inferred->call, "beta");
    if (user->zeroes_output || inferred->score.grade < GRADE_PASSED) return true;
    const bool only_own = !inferred->guess_passes && inferred->own.scope == OWN_ONE_SIZE;
    Case trial = {search_shape(kernel, &inferred->call, only_own ? TRIAL_OWN : TRIAL_SQUARE)};
    if (kernel_takes(kernel, &inferred->call, trial.shape, &(Error){0}) && !case_try(&user->entry, &trial, error))
        return false;
    user->zeroes_output = case_needs_zeros(&trial) || trial.adds_by_custom;
    return true;
}

// --block is for the whole sweep. A kernel whose tile fixes its block takes only those that it is right with, unless
// --grid shows that the launch is meant for it.
static bool choose_blocks(UserVariant *user, const Filters *typed, Error *error) {
    UserKernel *kernel = &user->entry.kernel;
    const InferredCall *inferred = &user->entry.inferred;
    const bool is_fixed = kernel->function->is_global && kernel->traits.tiled && !kernel->file->grid &&
                          !call_mentions(&inferred->call, &user->program.defines, "block");
    String unsuited = {""};
    FOR_EACH (block, &typed->blocks) {
        const Call call = inferred_call(kernel, inferred, shape_for(kernel->op, 1, 1, 1), *block);
        Score score = {GRADE_PASSED};
        if (is_fixed && !block_equal(*block, user->block) &&
            !search_score(&(Search){kernel}, &call, TRIAL_SQUARE, &score, error))
            return false;
        if (score.grade == GRADE_PASSED)
            APPEND(&user->blocks, *block);
        else
            string_join(&unsuited, ", ", block_text(*block).text);
    }
    if (*unsuited.text)
        say(error->language, "%s is not run with blocks of %s, since a constant in it fixes its block.",
            user->label.text, unsuited.text);
    return true;
}

// A variant has one knob. So an OpenMP function that takes a block has the first of --block throughout.
static Knob knob_of(const UserVariant *user) {
    const UserKernel *kernel = &user->entry.kernel;
    if (!kernel->on_gpu && kernel->traits.openmp) return KNOB_THREADS;
    return kernel_follows_block(kernel, &user->entry.inferred.call) ? KNOB_BLOCK : KNOB_NONE;
}

static void announce(const UserVariant *user, Language language) {
    const UserKernel *kernel = &user->entry.kernel;
    const char *label = user->label.text;
    const String roles = roles_text(kernel, &user->entry.inferred.call);
    say(language, "%s%s%s is `%s` in %s, with --args %s.", label, *user->params.text ? " " : "", user->params.text,
        kernel_name(kernel).text, word_name(&type_words, kernel->type), roles.text);
    if (kernel->is_recognised) say(language, "%s is raced as --op %s.", label, word_name(&op_words, kernel->op));
    if (user->entry.inferred.call.has_partial_sums)
        say(language, "%s leaves a partial sum for each block, and adding those is not part of its time.", label);
    if (user->zeroes_output) say(language, "%s reads its output, so zeroing that is part of its time.", label);
    if (kernel->host_pointers && kernel->on_gpu)
        say(language, "%s takes host pointers, so its transfers are part of its time.", label);
    bool is_copied = false;
    for (size_t i = 0; i < kernel->slots; i++)
        is_copied |= kernel->signature.slots[i].is_vector ||
                     (kernel->signature.slots[i].capacity && kernel->places.items[i].kind != SLOT_DEVICE);
    if (is_copied)
        say(language, "%s keeps its operands in arrays of its own, so copying them is part of its time.", label);
    if (kernel->traits.openacc && !kernel->on_gpu)
        say(language, "%s has OpenACC loops, but they run on the host here.", label);
    if (user->entry.inferred.score.grade < GRADE_PASSED)
        say(language, "%s seems to be wrong: `gemmlab check %s` says why.", label, user->program.file->path);
}

// Rows store this, and --resume compares it, so it must not change.
static uint32_t source_version(const Program *program) {
    uint64_t hash = 1 + program->extras.fingerprint;
    FOR_EACH (file, &program->source) {
        char *text = new_string("\n#line 1 \"%s\"\n%s\n", file->path, source_file_as_written(file));
        for (const char *at = text; *at; at++) hash = mix(hash, (unsigned char)*at);
        free(text);
    }
    return (uint32_t)hash;
}

static bool enter(UserVariants *users, UserVariant *user, const Filters *typed, Registry *registry, Error *error) {
    const UserKernel *kernel = &user->entry.kernel;
    if (!choose_label(users, registry, user, error) || !find_zeroing(user, error)) return false;
    const Knob knob = knob_of(user);
    const OwnLaunch *own = &user->entry.inferred.own;
    const Call call = inferred_call(kernel, &user->entry.inferred,
                                    own->size.n ? own->size : shape_for(kernel->op, 1, 1, 1), (Block){0});
    user->block = knob == KNOB_BLOCK ? call_block(&call) : (Block){0};
    if (knob == KNOB_BLOCK && !choose_blocks(user, typed, error)) return false;
    snprintf(user->version.text, sizeof user->version.text, "source %08x", source_version(&user->program));
    user->family =
        (Family){user->label.text, kernel->on_gpu ? DEVICE_GPU : DEVICE_CPU, knob, NULL, "", .is_guest = true};
    user->params = params_of(user);
    user->index = registry->count;
    Variant variant = {&user->family, kernel->op, SET(kernel->type)};
    variant.code[kernel->type] = &placeholder_code;
    APPEND(registry, variant);
    APPEND(&users->all, user);
    announce(user, error->language);
    return true;
}

typedef struct {
    Type type;
    bool is_template; // so that it would take any other
} Typing;

// The function is entered unless --type leaves its type out.
static bool add_user_variant(UserVariants *users, const KernelFile *file, size_t setting, Type type,
                             const Filters *typed, Registry *registry, Typing *found, Error *error) {
    UserVariant *user = allocate(1, sizeof *user);
    bool ok = program_open(&user->program, &users->context, file, setting, type, (MainOptions){0}, error) &&
              entry_point_choose(&user->program, typed, type, &user->entry, error);
    const UserKernel *kernel = &user->entry.kernel;
    *found = (Typing){kernel->type, kernel->any_type};
    const bool wanted = ok && (!typed->types || (typed->types & SET(found->type)));
    if (ok && !wanted && !found->is_template)
        ok = fail(error, EXIT_USAGE, "`%s` works in %s: drop --type, or change it", kernel_name(kernel).text,
                  word_name(&type_words, found->type));
    ok = ok && (!wanted || enter(users, user, typed, registry, error));
    if (!ok) program_print_messages(&user->program, stderr);
    if (!ok || !wanted) user_variant_free(user);
    return ok;
}

// Of several types, a template takes them all, and any other function the one that it has.
static bool add_types(UserVariants *users, const KernelFile *file, size_t setting, const Filters *typed,
                      Registry *registry, Error *error) {
    const bool one = __builtin_popcount(typed->types) == 1;
    Typing first, later;
    bool ok = add_user_variant(users, file, setting, one ? (Type)__builtin_ctz(typed->types) : TYPE_NONE, typed,
                               registry, &first, error);
    for (Type type = TYPE_F32; ok && first.is_template && type < TYPE_COUNT; type++)
        if (type != first.type && (typed->types & SET(type)))
            ok = add_user_variant(users, file, setting, type, typed, registry, &later, error);
    return ok;
}

// For a function that cannot take the presets' sizes, or would get only single rows of them; or "".
static String own_sizes(const EntryPoint *entry) {
    const UserKernel *kernel = &entry->kernel;
    const Call *call = &entry->inferred.call;
    const Operation *op = operation(kernel->op);
    if (call->fixed.n) return stringf("%s", operation_size_text(kernel->op, call->fixed).text);
    const bool needs_own =
        op->is_elementwise ? !call->is_flat : call->fixed.filter && call->fixed.filter != op->usual_filter;
    String sizes = {""};
    for (size_t side = 256; needs_own && side <= 2048; side *= 2)
        string_join(&sizes, ",", operation_size_text(kernel->op, kernel_square(kernel, call, side)).text);
    return sizes;
}

// Unless the user says otherwise, a race is run in the user kernels' own operation and types, and at a size that they
// take.
static bool narrow_filters(UserVariants *users, const Filters *typed, Error *error) {
    bool ok = true;
    for (Axis axis = 0; axis < AXIS_COUNT && ok; axis++)
        ok = !typed->typed[axis] || filters_add(&users->filters, axis, typed->typed[axis], error);
    for (size_t i = 0; i < users->all.count && ok; i++) {
        const EntryPoint *entry = &users->all.items[i]->entry;
        const String sizes = own_sizes(entry);
        ok = filters_add(&users->filters, AXIS_OP, word_name(&op_words, entry->kernel.op), error) &&
             (typed->types ||
              filters_add(&users->filters, AXIS_TYPE, word_name(&type_words, entry->kernel.type), error)) &&
             (typed->sizes.count || !*sizes.text || filters_add(&users->filters, AXIS_SIZE, sizes.text, error));
    }
    return ok;
}

bool user_variants_open(UserVariants *users, Supervisor *supervisor, const Settings *settings, Registry *registry,
                        Error *error) {
    const Filters *typed = settings->filters;
    if (!kernel_ops_check(typed->ops, error)) return false;
    users->context = context_open(supervisor, settings->gpus == GPUS_NONE ? -1 : settings->gpu, settings->timeout);
    bool ok = true;
    for (const KernelFile *file = settings->kernels.items;
         ok && file < settings->kernels.items + settings->kernels.count; file++)
        for (size_t setting = 0; ok && setting < kernel_file_setting_count(file); setting++)
            ok = add_types(users, file, setting, typed, registry, error);
    context_close(&users->context);
    return ok && narrow_filters(users, typed, error);
}

bool user_variants_check_rows(const UserVariants *users, const RowSet *earlier, Error *error) {
    for (size_t i = 0; i < users->all.count; i++) {
        const UserVariant *user = users->all.items[i];
        FOR_EACH (row, &earlier->rows)
            if (strcmp(row->variant, user->label.text) == 0 && strcmp(row->library, user->version.text) != 0)
                return fail(error, EXIT_USAGE,
                            "%s has changed since those rows were measured: restore it, or start a new run",
                            user->program.file->path);
    }
    return true;
}

UserVariant *user_variant_at(const UserVariants *users, size_t index) {
    for (size_t i = 0; i < users->all.count; i++)
        if (users->all.items[i]->index == index) return users->all.items[i];
    return NULL;
}

const char *user_variant_model(const UserVariant *user) { return user->family.device == DEVICE_GPU ? "naive" : "omp"; }

bool user_variant_suits(const UserVariant *user, Block block) {
    const UserKernel *kernel = &user->entry.kernel;
    const bool tied = defines_mention(&user->program.defines, "block");
    // What a host function makes of a block is not known, so it is given others only by --block.
    if (!kernel->function->is_global) return block_equal(block, user->block);
    const bool flexible = user->entry.inferred.guess_passes && (tied || !kernel->traits.tiled);
    return block_equal(block, user->block) || (flexible && launches_suit(kernel, user->block, block));
}

static Call call_at(const UserVariant *user, const Point *point) {
    const Block block = block_equal(point->block, user->block) ? (Block){0} : point->block;
    return inferred_call(&user->entry.kernel, &user->entry.inferred, point->problem.shape, block);
}

bool user_variant_invoke(UserVariant *user, Request *request, Outcome *outcome) {
    UserKernel *kernel = &user->entry.kernel;
    const Point point = request->point;
    const Call call = call_at(user, &point);
    Error error = {0};
    const bool ok = kernel_takes(kernel, &call, point.problem.shape, &error) &&
                    kernel_request(kernel, &call, point.problem.shape, point.gpu, request, &error);
    request->point = point;
    request->invocation.zeroes_output = user->zeroes_output;
    *outcome = (Outcome){.reason = REASON_UNSUPPORTED};
    snprintf(outcome->note, sizeof outcome->note, "%.*s", NOTE_SIZE - 1, error.message);
    return ok;
}

// A failure is remembered, since each try may cost a compilation.
bool user_variant_profile(UserVariant *user, const Point *point, Explanation *explanation) {
    UserKernel *kernel = &user->entry.kernel;
    const Call call = call_at(user, point);
    Error error = {0};
    if (*kernel->not_simulated.text) return false;
    if (profile_call(kernel, &call, point->gpu, STEPS_FOR_ROW, explanation, &error)) return true;
    kernel->not_simulated = stringf("%s", error.message);
    return false;
}

void user_variants_close(UserVariants *users) {
    for (size_t i = 0; i < users->all.count; i++) user_variant_free(users->all.items[i]);
    free(users->all.items);
    filters_free(&users->filters);
}
