#include "bench/user/infer/roles.h"

#include <ctype.h>
#include <string.h>

enum { MAX_SIZES = 6 };
typedef enum { SIZE_M, SIZE_N, SIZE_K, SIZE_COUNT } SizeName;

static const struct {
    const char *role, *words;
} size_names[SIZE_COUNT] = {
    {"m", "m rows row height h"}, {"n", "n cols col columns width w"}, {"k", "k p inner depth"}};

typedef struct {
    size_t items[GEMMLAB_SLOTS], count;
} Slots;

// Whether one of a name's words is among `words`: d_matA2 has d, mat, a and 2.
static bool name_has(const String *name, const char *words) {
    String spaced = {""};
    for (const char *at = name->text; *at; at++) {
        const unsigned char now = *at, before = at > name->text ? at[-1] : '_', after = at[1];
        const bool starts = isupper(now) ? !isupper(before) || islower(after) : !isdigit(now) != !isdigit(before);
        append_text(spaced.text, sizeof spaced.text, "%s%c", starts ? " " : "", now == '_' ? ' ' : tolower(now));
    }
    return expression_mentions(spaced.text, words);
}

static bool holds_operand(GemmlabKind kind) { return kind == GEMMLAB_POINTER || kind == GEMMLAB_ROWS; }

static bool check_roles(const UserKernel *kernel, const Call *call, Error *error) {
    size_t uses[OPERAND_COUNT + 1] = {0};
    for (size_t i = 0; i < kernel->slots; i++) {
        const char *role = call->roles[i].text, *name = kernel->names[i].text;
        const Operand operand = role_operand(kernel->op, role);
        const bool array =
            operand < OPERAND_COUNT && (operand != OPERAND_FIRST || !operation(kernel->op)->first_is_scalar);
        uses[operand]++;
        if (operand == OPERAND_COUNT && !call_understands(role))
            return fail(error, EXIT_USAGE,
                        "--args has no '%s': use %s, %s, %s, m, n, k, lda, ldb, ldc, alpha, beta, block.x or a number",
                        role, operand_role(kernel->op, 0), operand_role(kernel->op, 1), operand_role(kernel->op, 2));
        if (array != holds_operand(kernel->signature.slots[i].kind) && strcmp(role, "0") != 0)
            return fail(error, EXIT_USAGE,
                        "--args gives '%s' to `%s`, whose type does not suit it: list the parameters in order", role,
                        name);
        if (operand == OPERAND_OUT && i >= kernel->parameters)
            return fail(error, EXIT_USAGE, "the output cannot be in `%s`: pass it as a parameter", name);
    }
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (uses[operand] != 1)
            return fail(error, EXIT_USAGE, "--args must name '%s' once: check it, and --op",
                        operand_role(kernel->op, operand));
    return true;
}

static bool read_args(const UserKernel *kernel, Call *call, Error *error) {
    Strings items = split_list(kernel->file->args);
    size_t position = 0;
    bool ok = true;
    for (const String *item = items.items; ok && item < items.items + items.count; item++) {
        const char *sign = strstr(item->text, "=@");
        size_t slot = sign ? kernel->parameters : position++;
        while (sign && slot < kernel->slots && strcmp(kernel->names[slot].text, sign + 2) != 0) slot++;
        if (sign && slot == kernel->slots)
            ok = fail(error, EXIT_USAGE, "`%s` uses no __constant__ or __device__ variable called '%s': correct --args",
                      kernel_name(kernel).text, sign + 2);
        else if (sign || slot < kernel->parameters)
            call->roles[slot] = sign ? stringf("%.*s", (int)(sign - item->text), item->text) : *item;
    }
    free(items.items);
    if (ok && position != kernel->parameters)
        return fail(error, EXIT_USAGE, "--args lists %zu parameters, and `%s` has %zu: give each one, in order",
                    position, kernel_name(kernel).text, kernel->parameters);
    return ok && check_roles(kernel, call, error);
}

// Whether the names put the second input before the first.
static bool names_reverse(Op op, const String *earlier, const String *later) {
    const bool matrices = operation(op)->has_k;
    const char *first = matrices ? "a da ha ma lhs left first 1" : "a da m t mat matrix transform";
    const char *second =
        matrices ? "b db hb mb rhs right second 2" : "x dx b v vec vector w weight weights p point points vertices";
    const bool earlier_is_second = name_has(earlier, second), later_is_first = name_has(later, first);
    if (matrices) return earlier_is_second && later_is_first;
    return (earlier_is_second || later_is_first) && !name_has(earlier, first) && !name_has(later, second);
}

static void give_operands(const UserKernel *kernel, Slots arrays, size_t output, Call *call) {
    Slots inputs = {0};
    for (size_t i = 0; i < arrays.count; i++)
        if (i != output) inputs.items[inputs.count++] = arrays.items[i];
    call->roles[arrays.items[output]] = stringf("%s", operand_role(kernel->op, OPERAND_OUT));

    // An input that is in a __constant__ or __device__ variable is the smaller of the two.
    const Problem problem = kernel_problem(kernel, shape_for(kernel->op, 64, 64, 64));
    const bool small_first = problem_elements(problem, OPERAND_FIRST) < problem_elements(problem, OPERAND_SECOND);
    const bool reverse =
        inputs.count == 1 ||
        (inputs.items[0] < kernel->parameters && inputs.items[1] >= kernel->parameters && small_first) ||
        names_reverse(kernel->op, &kernel->names[inputs.items[0]], &kernel->names[inputs.items[1]]);
    const Operand order[] = {reverse ? OPERAND_SECOND : OPERAND_FIRST, reverse ? OPERAND_FIRST : OPERAND_SECOND};
    for (size_t i = 0; i < inputs.count; i++)
        call->roles[inputs.items[i]] = stringf("%s", operand_role(kernel->op, order[i]));
}

static bool counts_threads(const UserKernel *kernel, const String *name) {

    return name_has(name, "threads nthreads") ||
           source_contains(&kernel->program->source, stringf("num_threads(%s)", name->text).text);
}

// A whole number is a size unless its name says plainly that it is something else.
static String integer_role(const UserKernel *kernel, size_t slot) {
    const String *name = &kernel->names[slot];
    static const char *const as_named[] = {"lda", "ldb", "ldc", "alpha", "beta"};
    for (size_t i = 0; i < COUNT(as_named); i++)
        if (name_has(name, as_named[i])) return stringf("%s", as_named[i]);
    if (name_has(name, "incx incy inc")) return (String){"1"};
    if (name_has(name, "start begin first from offset")) return (String){"0"};
    if (!kernel->function->is_global && counts_threads(kernel, name)) return stringf("%d", kernel->context->host.cores);
    if (name_has(name, "tile block bs blocksize tilesize"))
        return stringf(kernel->function->is_global ? "block.x" : "32");
    return (String){"n"};
}

static bool give_numbers(const UserKernel *kernel, bool beta_first, Call *call) {
    const bool scalar = operation(kernel->op)->first_is_scalar;
    size_t reals = 0;
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabKind kind = kernel->signature.slots[i].kind;
        if (kind == GEMMLAB_INTEGER) call->roles[i] = integer_role(kernel, i);
        if (kind == GEMMLAB_STREAM) call->roles[i] = (String){"0"};
        if (kind != GEMMLAB_REAL) continue;
        const bool beta = name_has(&kernel->names[i], "beta") ||
                          (!name_has(&kernel->names[i], "alpha") && (reals == 1) != beta_first);
        call->roles[i] = stringf(scalar ? "a" : beta ? "beta" : "alpha");
        reals++;
    }
    return scalar ? reals == 1 && !beta_first : reals <= 2 && (!beta_first || reals > 0);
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

static Slots size_slots(const UserKernel *kernel, const Call *call) {
    Slots sizes = {0};
    for (size_t i = 0; i < kernel->slots; i++)
        if (strcmp(call->roles[i].text, "n") == 0) sizes.items[sizes.count++] = i;
    return sizes;
}

// Beside a size, a flat kernel may take the number of its outputs.
static void add_totals(const UserKernel *kernel, Calls *calls) {
    const size_t plain = calls->count;
    for (size_t c = 0; c < plain && operation(kernel->op)->has_k && !kernel->traits.thread_y; c++) {
        for (size_t i = 0; i < kernel->slots; i++) {
            Call call = calls->items[c];
            if (strcmp(call.roles[i].text, "n") != 0 ||
                !name_has(&kernel->names[i], "total size count elements len length num"))
                continue;
            const size_t others = size_slots(kernel, &call).count - 1;
            call.roles[i] = stringf(others == 1 ? "n*n" : "m*n");
            if (others > 0) APPEND(calls, call);
        }
    }
}

// An output that is added to is an input too, so behaviour cannot pick it out. Its name or its place decides.
static bool may_be_output(const UserKernel *kernel, Slots arrays, size_t output) {
    const size_t slot = arrays.items[output], other = arrays.items[output == 0];
    if (kernel->signature.slots[slot].is_const || slot >= kernel->parameters) return false;
    if (!operation(kernel->op)->accumulates || kernel->signature.slots[other].is_const) return true;
    return name_has(&kernel->names[arrays.items[0]], "y dy out dst result") == (output == 0);
}

static void guess_roles(const UserKernel *kernel, Slots arrays, Calls *calls) {
    // The output is usually the last, and otherwise the first.
    for (size_t turn = 0; turn < arrays.count; turn++) {
        const size_t output = (arrays.count - 1 + turn) % arrays.count;
        for (int beta_first = 0; beta_first < 2 && may_be_output(kernel, arrays, output); beta_first++) {
            Call call = {0};
            give_operands(kernel, arrays, output, &call);
            if (give_numbers(kernel, beta_first, &call) && !is_listed(calls, &call)) APPEND(calls, call);
        }
    }
    add_totals(kernel, calls);
}

bool roles_first_guesses(const UserKernel *kernel, Calls *calls, Error *error) {
    Slots arrays = {0};
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabKind kind = kernel->signature.slots[i].kind;
        if (kind == GEMMLAB_OTHER || (kind == GEMMLAB_ROWS && !kernel->host_pointers))
            return fail(
                error, EXIT_USAGE,
                "`%s` of `%s` is neither a number nor a pointer to numbers: add a function that takes only those",
                kernel->names[i].text, kernel_name(kernel).text);
        if (holds_operand(kind)) arrays.items[arrays.count++] = i;
    }
    if (kernel->file->args) {
        APPEND(calls, (Call){0});
        return read_args(kernel, calls->items, error);
    }
    if (arrays.count + operation(kernel->op)->first_is_scalar == OPERAND_COUNT) guess_roles(kernel, arrays, calls);
    return calls->count > 0 ||
           fail(error, EXIT_USAGE, "the parameters of `%s` do not suit %s: give --op, --entry or --args",
                kernel_name(kernel).text, operation(kernel->op)->formula);
}

// Six sizes are the sides of each matrix in turn, or three sizes and then the length of each matrix's rows.
static bool six_make_sense(const SizeName *sizes) {
    const Set a = SET(sizes[0]) | SET(sizes[1]), b = SET(sizes[2]) | SET(sizes[3]), c = SET(sizes[4]) | SET(sizes[5]);
    const bool sides = set_has_several(a) && set_has_several(b) && set_has_several(c) && a != b && b != c && a != c;
    size_t lengths[SIZE_COUNT] = {0};
    for (size_t i = 3; i < MAX_SIZES; i++) lengths[sizes[i]]++;
    const bool all_three = (a | SET(sizes[2])) == (SET(SIZE_M) | SET(SIZE_N) | SET(SIZE_K));
    return sides || (all_three && lengths[SIZE_K] == 1 && lengths[SIZE_N] == 2);
}

// Gives the sizes the `number`-th assignment of the operation's first `letters` names. Returns how many of the
// parameters' own names agree with it, or -1 if it makes no sense.
static int give_sizes(const UserKernel *kernel, Slots sizes, int letters, size_t number, Call *call) {
    SizeName given[MAX_SIZES];
    int agreeing = 0;
    Set used = 0;
    for (size_t i = sizes.count; i-- > 0; number /= letters) {
        given[i] = (SizeName)(number % letters);
        used |= SET(given[i]);
        agreeing += name_has(&kernel->names[sizes.items[i]], size_names[given[i]].words);
        call->roles[sizes.items[i]] = stringf("%s", size_names[given[i]].role);
    }
    const int wanted = (int)sizes.count < letters ? (int)sizes.count : letters;
    const bool sensible = __builtin_popcount(used) == wanted &&
                          (sizes.count < MAX_SIZES || letters < SIZE_COUNT || six_make_sense(given));
    // Some of six sizes go unused, so behaviour cannot tell what they are. Most such functions have them in this order.
    static const SizeName usual[MAX_SIZES] = {SIZE_M, SIZE_K, SIZE_K, SIZE_N, SIZE_M, SIZE_N};
    if (sizes.count == MAX_SIZES && memcmp(given, usual, sizeof usual) == 0) return MAX_SIZES;
    return sensible ? agreeing : -1;
}

void roles_size_guesses(const UserKernel *kernel, const Call *call, Calls *calls) {
    const Slots sizes = size_slots(kernel, call);
    const int letters = 1 + operation(kernel->op)->has_m + operation(kernel->op)->has_k;
    if (kernel->file->args || sizes.count < 2 || sizes.count > MAX_SIZES || letters == 1) return;
    size_t ways = 1;
    for (size_t i = 0; i < sizes.count; i++) ways *= letters;
    for (int agreeing = (int)sizes.count; agreeing >= 0; agreeing--) {
        for (size_t number = 0; number < ways; number++) {
            Call guess = *call;
            if (give_sizes(kernel, sizes, letters, number, &guess) == agreeing) APPEND(calls, guess);
        }
    }
}

Call roles_exchange_inputs(const UserKernel *kernel, Call call) {
    for (size_t i = 0; i < kernel->slots; i++) {
        const Operand operand = role_operand(kernel->op, call.roles[i].text);
        if (operand < OPERAND_OUT)
            call.roles[i] =
                stringf("%s", operand_role(kernel->op, operand == OPERAND_FIRST ? OPERAND_SECOND : OPERAND_FIRST));
    }
    return call;
}

String roles_text(const UserKernel *kernel, const Call *call) {
    String text = {""};
    for (size_t i = 0; i < kernel->slots; i++)
        string_join(&text, ",",
                    stringf(i < kernel->parameters ? "%s" : "%s=@%s", call->roles[i].text, kernel->names[i].text).text);
    return text;
}
