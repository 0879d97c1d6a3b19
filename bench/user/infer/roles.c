#include "bench/user/infer/roles.h"

#include <string.h>

#include "bench/user/infer/args.h"
#include "bench/user/infer/members.h"
#include "bench/user/infer/names.h"
#include "bench/user/obstacle.h"
#include "bench/user/scan/uses.h"
#include "bench/user/storage.h"

// Whether the names put the second input before the first.
static bool names_reverse(Op op, const String *earlier, const String *later) {
    const char *first = operation(op)->hints[OPERAND_FIRST], *second = operation(op)->hints[OPERAND_SECOND];
    const bool earlier_is_second = name_has(earlier, second), later_is_first = name_has(later, first);
    if (operation(op)->has_k || operation(op)->is_elementwise) return earlier_is_second && later_is_first;
    return (earlier_is_second || later_is_first) && !name_has(earlier, first) && !name_has(later, second);
}

static void give_operands(const UserKernel *kernel, Set arrays, size_t output, Call *call) {
    const Indices inputs = indices_of(arrays & ~SET(output));
    call->roles[output] = stringf("%s", operand_role(kernel->op, OPERAND_OUT));

    // An input that is in a __constant__ or __device__ variable is the smaller of the two.
    const Problem problem = kernel_problem(kernel, shape_for(kernel->op, 64, 64, 64));
    const bool small_first = problem_elements(problem, OPERAND_FIRST) < problem_elements(problem, OPERAND_SECOND);
    const bool reverse =
        inputs.count == 1
            ? operation(kernel->op)->first_is_scalar
            : (inputs.items[0] < kernel->parameters && kernel->places.items[inputs.items[1]].kind == SLOT_DEVICE &&
               small_first) ||
                  names_reverse(kernel->op, &kernel->names[inputs.items[0]], &kernel->names[inputs.items[1]]);
    const Operand order[] = {reverse ? OPERAND_SECOND : OPERAND_FIRST, reverse ? OPERAND_FIRST : OPERAND_SECOND};
    for (size_t i = 0; i < inputs.count && i < COUNT(order); i++)
        call->roles[inputs.items[i]] = stringf("%s", operand_role(kernel->op, order[i]));
}

static bool counts_threads(const UserKernel *kernel, const String *name) {
    return name_has(name, "threads nthreads") ||
           source_contains(&kernel->program->source, stringf("num_threads(%s)", name->text).text);
}

static bool is_guessed_integer(const UserKernel *kernel, size_t slot) {
    return kernel->signature.slots[slot].kind == GEMMLAB_INTEGER && kernel->places.items[slot].kind != SLOT_MEMBER &&
           !kernel_has_given_role(kernel, slot);
}

// By its name, or if no name tells, as the last of three numbers.
static bool is_filter_width(const UserKernel *kernel, size_t slot) {
    Set numbers = 0, named = 0;
    for (size_t i = 0; i < kernel->slots && operation(kernel->op)->usual_filter; i++) {
        numbers |= is_guessed_integer(kernel, i) ? SET(i) : 0;
        named |= is_guessed_integer(kernel, i) && name_has(&kernel->names[i], FILTER_WORDS) ? SET(i) : 0;
    }
    return named ? named & SET(slot) : __builtin_popcount(numbers) == 3 && numbers >> slot == 1;
}

// An integer is a size unless its name says plainly that it is something else. A tile gets its value later.
static String integer_role(const UserKernel *kernel, size_t slot) {
    const String *name = &kernel->names[slot];
    const bool launches = kernel_is_cuda(kernel);
    static const char *const as_named[] = {"lda", "ldb", "ldc", "alpha", "beta"};
    for (size_t i = 0; i < COUNT(as_named); i++)
        if (name_has(name, as_named[i])) return stringf("%s", as_named[i]);
    if (is_filter_width(kernel, slot)) return (String){"k"};
    if (name_has(name, "incx incy inc")) return (String){"1"};
    if (name_has(name, "start begin first from offset verbose debug")) return (String){"0"};
    if (!launches && counts_threads(kernel, name)) return stringf("%d", kernel->context->host.cores);
    if (name_has(name, TILE_WORDS) || (!kernel->function->is_global && name_has(name, "threads nthreads")))
        return (String){"block.x"};
    return (String){"n"};
}

bool roles_is_tile(const UserKernel *kernel, size_t slot) {
    return is_guessed_integer(kernel, slot) && !kernel->places.items[slot].is_optional &&
           strcmp(integer_role(kernel, slot).text, "block.x") == 0;
}

// A global with an initialiser keeps it, unless it is a size. One without an initialiser gets a value that counts as
// invented, unless it is a size or a count of threads.
static void give_integer(const UserKernel *kernel, size_t slot, Call *call) {
    const Slot *place = &kernel->places.items[slot];
    const String *name = &kernel->names[slot], role = integer_role(kernel, slot);
    const bool is_size = strcmp(role.text, "n") == 0 && (name_is_side(name) || name_has(name, COUNT_WORDS));
    const bool is_threads = counts_threads(kernel, name);
    if (!place->is_optional || is_size || is_threads) call->roles[slot] = role;
    // With its operands in globals, a function is often told which part of the work to do.
    FOR_EACH (other, &kernel->places)
        if (other->is_array && !is_size && !is_threads && !place->is_optional) call->invented |= SET(slot);
    if (place->kind == SLOT_GLOBAL && !place->is_optional && !is_size && !is_threads) call->invented |= SET(slot);
}

// Those that are no operand, size or scalar.
static void give_others(const UserKernel *kernel, Call *call) {
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabKind kind = kernel->signature.slots[i].kind;
        const Slot *place = &kernel->places.items[i];
        if (is_guessed_integer(kernel, i)) give_integer(kernel, i, call);
        if (kernel_has_given_role(kernel, i)) call->roles[i] = kernel_given_role(kernel, i);
        if (kernel_has_given_role(kernel, i) || place->kind == SLOT_MEMBER) continue;
        if (kind == GEMMLAB_HANDLE) call->roles[i] = (String){HANDLE_ROLE};
        if (kind == GEMMLAB_STREAM || (kind == GEMMLAB_FLAG && !place->is_optional)) call->roles[i] = (String){"0"};
        if (kind == GEMMLAB_FLAG && !name_has(&kernel->names[i], "verbose debug print")) call->invented |= SET(i);
    }
}

// The floating-point slots that are alpha, beta or the operation's scalar. An optional or global variable counts only
// if it is named alpha or beta, or if the operation needs a scalar and there is no other.
static Set scalar_slots(const UserKernel *kernel) {
    Set plain = 0, spare = 0;
    for (size_t i = 0; i < kernel->slots; i++) {
        const Slot *place = &kernel->places.items[i];
        if (kernel->signature.slots[i].kind != GEMMLAB_REAL || place->kind == SLOT_MEMBER ||
            kernel_has_given_role(kernel, i))
            continue;
        const bool can_do_without = place->is_optional || place->kind == SLOT_GLOBAL;
        *(can_do_without && !name_has(&kernel->names[i], "alpha beta") ? &spare : &plain) |= SET(i);
    }
    return plain || !operation(kernel->op)->first_is_scalar ? plain : spare & -spare;
}

static bool give_scalars(const UserKernel *kernel, bool beta_first, Call *call) {
    const bool scalar = operation(kernel->op)->first_is_scalar;
    const Indices reals = indices_of(scalar_slots(kernel));
    for (size_t i = 0; i < reals.count; i++) {
        const String *name = &kernel->names[reals.items[i]];
        const bool beta = name_has(name, "beta") || (!name_has(name, "alpha") && (i == 1) != beta_first);
        call->roles[reals.items[i]] = stringf(scalar ? "a" : beta ? "beta" : "alpha");
    }
    return scalar ? reals.count == 1 && !beta_first : reals.count <= 2 && (!beta_first || reals.count > 0);
}

static bool is_listed(const Calls *calls, const Call *call) {
    for (size_t c = 0; c < calls->count; c++) {
        bool same = true;
        for (size_t i = 0; i < GEMMLAB_SLOTS; i++)
            same = same && strcmp(calls->items[c].roles[i].text, call->roles[i].text) == 0;
        if (same) return true;
    }
    return false;
}

Set roles_size_slots(const UserKernel *kernel, const Call *call) {
    Set sizes = 0;
    for (size_t i = 0; i < kernel->slots; i++)
        if (strcmp(call->roles[i].text, "n") == 0 && is_guessed_integer(kernel, i)) sizes |= SET(i);
    return sizes;
}

bool roles_leave_size_fixed(const UserKernel *kernel, const Call *call) {
    // A kernel for vectors that has no constant but its tile takes as many elements as it has threads.
    const bool follows_launch = !operation(kernel->op)->product && (call->is_flat || !operation(kernel->op)->has_m) &&
                                kernel->function->is_global && kernel->traits.block_index &&
                                kernel->named_constants <= kernel->traits.static_shared;
    if (!kernel_mentions(kernel, call, operation(kernel->op)->usual_filter ? "m n" : "m n k")) return !follows_launch;
    if (!call->widest || defines_mention(&kernel->program->defines, "m n k")) return false;
    for (size_t i = 0; i < kernel->slots; i++) {
        if (!expression_mentions(call->roles[i].text, "m n k")) continue;
        const bool is_read =
            i >= kernel->parameters || parameter_matters(&kernel->program->outline, kernel->function, i);
        if (is_read && !name_has(&kernel->names[i], ROW_WORDS " end stop last")) return false;
    }
    return true;
}

// What follows from the operands: their layout, the sizes that they carry, and the room that they have.
static void complete(const UserKernel *kernel, Call *call) {
    bool carries_sizes = false;
    call->column_major = kernel_file_column_major(kernel->file);
    give_others(kernel, call);
    members_give_roles(kernel, false, call);
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabSlot slot = kernel->signature.slots[i];
        const Operand operand = role_storage_operand(kernel->op, call->roles[i].text);
        if (operand == OPERAND_COUNT || !slot_holds_operand(slot)) continue;
        const bool is_filter = operand == OPERAND_SECOND && operation(kernel->op)->usual_filter;
        const bool is_matrix =
            !operand_sides(kernel->op, operand).is_vector && operation(kernel->op)->has_m && !is_filter;
        const size_t widest = slot.width || kernel->places.items[i].kind != SLOT_DEVICE ? storage_widest(slot) : 0;
        if (is_matrix && widest && (!call->widest || widest < call->widest)) call->widest = widest;
        carries_sizes |= slot.is_vector && operand != OPERAND_OUT && (slot.kind == GEMMLAB_ROWS || !is_matrix);
    }
    const StringSet *names = &kernel->needs.names;
    if (kernel_mentions(kernel, call, "m n k")) return;
    if ((carries_sizes && string_set_has(names, "size")) || string_set_has(names, "gemmlab_all_sides"))
        call->asked_sizes = "m n k";
    if (string_set_has(names, "gemmlab_one_side"))
        call->asked_sizes = "n"; // describe_script/stubs.py writes these two names
}

// An output that is added to is an input too, so behaviour cannot pick it out. Its name or its place decides.
static bool may_be_output(const UserKernel *kernel, Set arrays, size_t output) {
    const Indices all = indices_of(arrays);
    const size_t last = all.items[all.count - 1], other = all.items[output == all.items[0]];
    if (kernel->places.items[last].kind == SLOT_RESULT) return output == last;
    if (kernel->places.items[output].is_array) return kernel->places.items[output].is_stored_to;
    if (kernel->signature.slots[output].is_const || kernel->places.items[output].kind == SLOT_DEVICE) return false;
    if (!operation(kernel->op)->accumulates || all.count > 2 || kernel->signature.slots[other].is_const) return true;
    return name_has(&kernel->names[all.items[0]], "y dy out dst result") == (output == all.items[0]);
}

// `start` is the slot, if any, that has the output's starting value.
static void add_guesses(const UserKernel *kernel, Set arrays, size_t output, Set start, Calls *calls) {
    for (int beta_first = 0; beta_first < 2; beta_first++) {
        Call call = {0};
        give_operands(kernel, arrays & ~start, output, &call);
        if (start) call.roles[__builtin_ctz(start)] = start_role(kernel->op);
        if (!give_scalars(kernel, beta_first, &call)) continue;
        complete(kernel, &call);
        if (!operation(kernel->op)->accumulates && !roles_mention(&call, "beta")) call.invented |= start;
        if (!is_listed(calls, &call)) APPEND(calls, call);
    }
}

// The output is usually the last, and otherwise the first. One array more than the operation has is the output's
// starting value: the last of the inputs, unless the first is called y. With one fewer, it may work in place.
static void guess_roles(const UserKernel *kernel, Set arrays, Calls *calls) {
    const Indices all = indices_of(arrays);
    const size_t wanted = operation_array_count(kernel->op);
    const bool has_start = all.count == wanted + 1 && operation(kernel->op)->product;
    const bool is_in_place = all.count + 1 == wanted && operation(kernel->op)->is_elementwise;
    for (size_t turn = 0; turn < all.count && (all.count == wanted || has_start || is_in_place); turn++) {
        const size_t output = all.items[(all.count - 1 + turn) % all.count];
        const Indices inputs = indices_of(arrays & ~SET(output));
        const size_t start = inputs.items[name_has(&kernel->names[inputs.items[0]], "y dy") ? 0 : inputs.count - 1];
        if (may_be_output(kernel, arrays, output))
            add_guesses(kernel, arrays, output, has_start ? SET(start) : 0, calls);
    }
}

// The slots that we could give nothing to.
static Set find_obstacles(const UserKernel *kernel) {
    Set obstacles = 0;
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabSlot slot = kernel->signature.slots[i];
        const Slot *place = &kernel->places.items[i];
        const bool on_host =
            slot.kind == GEMMLAB_ROWS || slot.is_vector || (slot.capacity && place->kind != SLOT_DEVICE);
        if (!place->is_optional && place->kind != SLOT_MEMBER &&
            (slot.kind == GEMMLAB_OTHER || (on_host && !kernel->host_pointers)))
            obstacles |= SET(i);
    }
    return obstacles;
}

// All but the first few.
static Set surplus(Set slots, size_t kept) {
    for (size_t i = 0; i < kept; i++) slots &= slots - 1;
    return slots;
}

bool roles_first_guesses(const UserKernel *kernel, Calls *calls, Error *error) {
    if (find_obstacles(kernel)) return obstacle_refuse(kernel, find_obstacles(kernel), error);
    if (kernel->file->args) {
        APPEND(calls, (Call){0});
        return args_read(kernel, calls->items, error) && (complete(kernel, calls->items), true);
    }
    Set arrays = 0, optional = 0;
    for (size_t i = 0; i < kernel->slots; i++)
        if (slot_holds_operand(kernel->signature.slots[i]) && kernel->places.items[i].kind != SLOT_MEMBER)
            *(kernel->places.items[i].is_optional ? &optional : &arrays) |= SET(i);
    const size_t wanted = operation_array_count(kernel->op);
    for (size_t i = 0; i < kernel->slots; i++) {
        const bool starts_apart = kernel->places.items[i].kind == SLOT_RESULT && operation(kernel->op)->accumulates;
        if ((optional & SET(i)) && indices_of(arrays).count + !starts_apart == wanted)
            guess_roles(kernel, arrays | SET(i), calls);
    }
    guess_roles(kernel, arrays, calls);
    if (calls->count > 0) return true;
    const Set too_many = surplus(arrays, OPERAND_COUNT) | surplus(scalar_slots(kernel), 2);
    if (too_many && indices_of(arrays).count >= wanted) return obstacle_refuse(kernel, too_many, error);
    return fail(error, EXIT_USAGE, "the parameters of `%s` do not suit %s: give --op, --entry or --args",
                kernel_name(kernel).text, operation(kernel->op)->formula);
}

Call roles_exchange_inputs(const UserKernel *kernel, Call call) {
    for (size_t i = 0; i < kernel->slots; i++) {
        const Operand operand = role_operand(kernel->op, call.roles[i].text);
        if (operand < OPERAND_OUT)
            call.roles[i] =
                stringf("%s", operand_role(kernel->op, operand == OPERAND_FIRST ? OPERAND_SECOND : OPERAND_FIRST));
    }
    members_give_roles(kernel, false, &call);
    return call;
}
String roles_text(const UserKernel *kernel, const Call *call) {
    String text = {""};
    for (size_t i = 0; i < kernel->slots; i++) {
        const char *role = call->roles[i].text;
        if (!*role || (kernel->places.items[i].kind == SLOT_MEMBER && !kernel_has_given_role(kernel, i))) continue;
        string_join(&text, ",", stringf(i < kernel->parameters ? "%s" : "%s=@%s", role, kernel->names[i].text).text);
    }
    return text;
}
