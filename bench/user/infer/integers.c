#include "bench/user/infer/integers.h"

#include <string.h>

#include "bench/user/infer/launches.h"
#include "bench/user/infer/names.h"
#include "bench/user/scan/uses.h"
#include "bench/user/storage.h"

#define SIDE_WORDS (ROW_WORDS " " COLUMN_WORDS " dim order")
#define BYTE_WORDS "bytes nbytes size"

enum { MOST_AMBIGUOUS = 6, MOST_TRIALS = 48, MOST_TILES = 6, MOST_LAUNCHES = 4 };

typedef enum {
    AS_TILE,
    AS_FIXED_SIDE,
    AS_OUTPUTS,
    AS_OUTPUT_BYTES,
    AS_INPUTS,
    AS_INPUT_BYTES,
    AS_PITCH,
    AS_TILE_COUNT,
    AS_COUNT
} Meaning;

// The words in a name that suggest each meaning.
static const char *const meaning_words[AS_COUNT] = {
    [AS_TILE] = TILE_WORDS,         [AS_FIXED_SIDE] = SIDE_WORDS,       [AS_OUTPUTS] = COUNT_WORDS,
    [AS_OUTPUT_BYTES] = BYTE_WORDS, [AS_INPUTS] = COUNT_WORDS,          [AS_INPUT_BYTES] = BYTE_WORDS,
    [AS_PITCH] = "pitch",           [AS_TILE_COUNT] = TILE_COUNT_WORDS,
};

typedef struct {
    Search search; // its own, so that its crashes do not use up the main search's
    UserKernel *kernel;
    Block pinned;
    Set sizes, ambiguous, tiles; // of slots: all that are taken for sizes, those that may not be, and named tiles
    bool has_extras;             // there are too many sizes for all to be what they are taken for
    size_t trials;
    Call best; // of those that pass, or that agree with the parameters' names
    Score best_score;
} Work;

static int count_of(Set set) { return __builtin_popcount(set); }

// One size, or each once; or for gemm the sides of both inputs, or of all three matrices.
static bool is_usual_count(Op op, int count) {
    return count == 1 || count == size_count(op) || (operation(op)->has_k && (count == 4 || count == 6));
}

static void sort_slots(Work *work, const Call *call) {
    const UserKernel *kernel = work->kernel;
    work->sizes = roles_size_slots(kernel, call);
    for (size_t i = 0; i < kernel->slots; i++) {
        if (roles_is_tile(kernel, i)) work->tiles |= SET(i);
        if (!(work->sizes & SET(i)) || (size_count(kernel->op) > 1 && name_is_side(&kernel->names[i]))) continue;
        // An unused parameter stays a size: ignoring a size is a fault, and any other meaning would hide that.
        if (i >= kernel->parameters || parameter_matters(&kernel->program->outline, kernel->function, i))
            work->ambiguous |= SET(i);
    }
    if (count_of(work->sizes) < 2 || count_of(work->ambiguous) > MOST_AMBIGUOUS) work->ambiguous = 0;
    work->has_extras = work->ambiguous && (!is_usual_count(kernel->op, count_of(work->sizes)) ||
                                           count_of(work->sizes & ~work->ambiguous) >= size_count(kernel->op));
}

// The values to try for a block's side, the likeliest first.
static size_t list_tiles(const Work *work, unsigned *tiles) {
    const UserKernel *kernel = work->kernel;
    const bool launches = kernel_is_cuda(kernel);
    const bool is_flat = launches && !kernel->traits.thread_y;
    const unsigned usual[] = {launches ? 16 : 32, launches ? 32 : 16, is_flat ? 256 : 8, 2};
    size_t count = 0;
    if (work->pinned.x) tiles[count++] = work->pinned.x;
    for (size_t i = 0; i < COUNT(usual); i++) tiles[count++] = usual[i];
    if (kernel->named_constants && kernel->constants.items[0] <= 1024)
        tiles[count++] = (unsigned)kernel->constants.items[0];
    return kernel->function->is_global ? 1 : count; // a kernel's block is found with its launch
}

static void give_tiles(const Work *work, Set slots, unsigned side, Call *call) {
    const UserKernel *kernel = work->kernel;
    const bool launches = kernel_is_cuda(kernel);
    for (size_t i = 0; i < kernel->slots; i++) {
        if (!(slots & SET(i))) continue;
        const bool is_height = count_of(slots) == 2 && slots >> i == 1 && kernel->traits.thread_y;
        call->roles[i] = launches ? stringf("block.%c", is_height ? 'y' : 'x') : stringf("%u", side);
    }
    if (kernel->function->is_global || !kernel_follows_block(kernel, call)) return;
    call_set_block(call, side == work->pinned.x ? work->pinned : (Block){side, kernel->traits.thread_y ? side : 1});
}

// How many tiles a sum runs over.
static String tile_count(const UserKernel *kernel) {
    const String depth = operand_sides(kernel->op, OPERAND_FIRST).columns;
    const String side = kernel->named_constants       ? stringf("%zu", kernel->constants.items[0])
                        : kernel->function->is_global ? (String){"block.x"}
                                                      : (String){"1"};
    return stringf("(%s+%s-1)/%s", depth.text, side.text, side.text);
}

// Several counts belong to the operands in turn.
static void give_meaning(const Work *work, Set slots, Meaning meaning, Call *call) {
    const UserKernel *kernel = work->kernel;
    const Operand first = operation(kernel->op)->first_is_scalar ? OPERAND_SECOND : OPERAND_FIRST;
    const bool bytes = meaning == AS_OUTPUT_BYTES || meaning == AS_INPUT_BYTES || meaning == AS_PITCH;
    Operand operand = meaning <= AS_OUTPUT_BYTES && count_of(slots) == 1 ? OPERAND_OUT : first;
    for (size_t i = 0; i < kernel->slots; i++) {
        if (!(slots & SET(i))) continue;
        String *role = &call->roles[i];
        *role = operand_sides(kernel->op, operand).elements;
        if (meaning == AS_FIXED_SIDE) *role = operand_sides(kernel->op, OPERAND_FIRST).columns;
        if (meaning == AS_PITCH) *role = stringf("ld%c", 'a' + operand);
        if (meaning == AS_TILE_COUNT) *role = tile_count(kernel);
        if (bytes) *role = stringf("%s*%zu", role->text, type_size(kernel->type));
        for (char *letter = role->text; count_of(work->sizes & ~slots) == 1 && (letter = strpbrk(letter, "mk"));
             letter++)
            if (letter[1] != '.') *letter = 'n'; // but not in block.x
        if (operand < OPERAND_OUT) operand++;
    }
}

static bool has_passed(const Work *work) { return work->best_score.grade == GRADE_PASSED; }

// The likeliest launch may leave part of the output unwritten, and the next few are then tried.
static bool score_call(Work *work, const Call *call, Score *score, Error *error) {
    const Call launched = launches_first(work->kernel, call);
    if (!search_score(&work->search, &launched, TRIAL_SQUARE, score, error)) return false;
    if (!work->kernel->function->is_global || score->grade < GRADE_WRONG || score->grade == GRADE_PASSED ||
        score->quarters_written == 4)
        return true;
    Calls launches = {0};
    launches_guess(work->kernel, call, call_block(&launched), &launches);
    if (launches.count > MOST_LAUNCHES) launches.count = MOST_LAUNCHES;
    const bool ok = search_keep_best(&work->search, &launches, TRIAL_SQUARE, true, score, error);
    free(launches.items);
    return ok;
}

static bool try_call(Work *work, const Call *call, bool named, Error *error) {
    Score score = {0};
    if (has_passed(work) || work->trials++ >= MOST_TRIALS) return true;
    if (!score_call(work, call, &score, error)) return false;
    const bool first_named = named && !*work->best.roles[0].text;
    if (score.grade == GRADE_PASSED || first_named || (named && score_compare(score, work->best_score) > 0))
        work->best = *call, work->best_score = score;
    return true;
}

// Whether the file's own launch passes the side that the operation fixes.
static bool is_passed_fixed_side(const UserKernel *kernel, size_t slot) {
    double value = 0;
    return slot < kernel->parameters && site_argument(&kernel->site, slot, &value) &&
           value == strtod(operand_sides(kernel->op, OPERAND_FIRST).columns.text, NULL);
}

static bool names_agree(const Work *work, Set slots, Meaning meaning) {
    for (size_t i = 0; i < work->kernel->slots; i++)
        if ((slots & SET(i)) && !name_has(&work->kernel->names[i], meaning_words[meaning]) &&
            !(meaning == AS_FIXED_SIDE && is_passed_fixed_side(work->kernel, i)))
            return false;
    return true;
}

// A block as large as the size would pass for the size itself.
static bool try_tiles(Work *work, Call call, Set slots, bool every_value, Error *error) {
    unsigned tiles[MOST_TILES];
    const size_t count = list_tiles(work, tiles), size = search_shape(work->kernel, &call, TRIAL_SQUARE).n;
    for (size_t i = 0; i < count; i++) {
        if (slots && tiles[i] == size && !work->kernel->function->is_global) continue;
        give_tiles(work, slots | work->tiles, tiles[i], &call);
        if (!try_call(work, &call, false, error)) return false;
        if (!every_value) break;
    }
    return true;
}

// Tries one meaning for each set of the ambiguous numbers that leaves a usual count of sizes, the last numbers first.
static bool try_meaning(Work *work, const Call *call, Meaning meaning, Error *error) {
    const Op op = work->kernel->op;
    if (meaning == AS_FIXED_SIDE && operation(op)->has_m) return true;
    for (Set slots = work->ambiguous; slots; slots = (slots - 1) & work->ambiguous) {
        const Set left = work->sizes & ~slots;
        const bool named = names_agree(work, slots, meaning);
        if (meaning >= AS_PITCH && !named) continue;
        if (!left || !(is_usual_count(op, count_of(left)) || (named && !(left & work->ambiguous)))) continue;
        Call changed = *call;
        if (!named) changed.invented |= slots;
        if (meaning != AS_TILE) give_meaning(work, slots, meaning, &changed);
        const bool ok = meaning == AS_TILE ? try_tiles(work, changed, slots, work->has_extras, error)
                                           : !(work->has_extras || named) ||
                                                 try_call(work, &changed, named && work->has_extras, error);
        if (!ok) return false;
    }
    return true;
}

// Meanings that need a matching name come first, and then tiles, whose small values cannot overrun a buffer. Both come
// before plain sizes, which might pass in their place on square cases.
static bool try_all(Work *work, const Calls *calls, Error *error) {
    bool ok = true;
    for (Meaning meaning = AS_PITCH; meaning < AS_COUNT; meaning++)
        FOR_EACH (call, calls) ok = ok && try_meaning(work, call, meaning, error);
    FOR_EACH (call, calls) ok = ok && try_meaning(work, call, AS_TILE, error);
    FOR_EACH (call, calls) {
        Call as_sizes = *call;
        if (work->has_extras) as_sizes.invented |= work->ambiguous;
        ok = ok && try_tiles(work, as_sizes, 0, work->tiles || kernel_follows_block(work->kernel, call), error);
    }
    for (Meaning meaning = AS_TILE + 1; meaning < AS_PITCH; meaning++)
        FOR_EACH (call, calls) ok = ok && try_meaning(work, call, meaning, error);
    return ok;
}

bool integers_infer(UserKernel *kernel, Block pinned, Calls *calls, Error *error) {
    Work work = {{kernel}, kernel, pinned};
    unsigned tiles[MOST_TILES];
    sort_slots(&work, calls->items);
    list_tiles(&work, tiles);
    FOR_EACH (call, calls) give_tiles(&work, work.tiles, tiles[0], call);
    const bool chooses_tile =
        !kernel->function->is_global && (work.tiles || kernel_follows_block(kernel, calls->items));
    if (!work.sizes && !kernel_mentions(kernel, calls->items, "m n k")) return true; // its size is fixed
    if (!work.ambiguous && !chooses_tile) return true;
    if (!try_all(&work, calls, error)) return false;
    if (has_passed(&work)) {
        calls->items[0] = work.best;
        calls->count = 1;
        return true;
    }
    // The output is still to be found, so each call gets the meanings that the names suggest.
    FOR_EACH (call, calls) {
        for (size_t i = 0; i < kernel->slots && *work.best.roles[0].text; i++)
            if (work.ambiguous & SET(i)) call->roles[i] = work.best.roles[i];
        if (work.has_extras && !*work.best.roles[0].text) call->invented |= work.ambiguous;
    }
    return true;
}
