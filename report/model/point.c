#include "report/model/point.h"

#include <math.h>
#include <string.h>
#include <strings.h>

// A time that has no interval is not exact. In judging a tie it is taken to be good to this much.
static const double ASSUMED_NOISE = 0.05;

static Timing assumed(double ms) { return (Timing){ms, ms * (1 - ASSUMED_NOISE), ms * (1 + ASSUMED_NOISE)}; }

static bool has_interval(const Row *row) {
    return row->ci_low_ms > 0 && row->ci_low_ms <= row->median_ms && row->median_ms <= row->ci_high_ms;
}

Timing point_time(const RowPoint *point) { return point ? point->time : assumed(NAN); }

Timing point_kernel_time(const RowPoint *point) {
    if (!point || point->row->status != STATUS_OK) return assumed(NAN);
    const Row *row = point->row;
    return has_interval(row) ? (Timing){row->median_ms, row->ci_low_ms, row->ci_high_ms} : assumed(row->median_ms);
}

Timing point_end_to_end_time(const RowPoint *point) {
    if (!point || point->row->device == DEVICE_CPU) return point_kernel_time(point);
    const Row *row = point->row;
    return assumed(row->status == STATUS_OK && row->total_ms > 1e-9 ? row->total_ms : (double)NAN);
}

Timing point_measured_time(const RowPoint *point, const View *view) {
    const bool measured = has_interval(point->row) && !(view->end_to_end && point->row->device == DEVICE_GPU);
    return measured ? point->time : (Timing){point->time.ms, point->time.ms, point->time.ms};
}

Timing point_time_in(const RowPoint *point, const View *view) {
    return view->end_to_end ? point_end_to_end_time(point) : point_kernel_time(point);
}

bool point_is_exact_library(const RowPoint *point) {
    return point->step->library && !point->step->openacc && !point_bits_dropped(point);
}

RowPoint point_make(const Row *row, const View *view, StringSet *strings) {
    RowPoint point = {.row = row, .step = ladder_step_of(row->variant), .problem = row_problem(row)};
    point.style = point.step->style;
    block_parse(row->block, &point.block);
    // `serial` stays at one thread on any machine, and counts that were typed are meant as they stand.
    point.all_cores =
        row->threads == row->cores && point.step != ladder_step_of("serial") && !view->filters->threads.count;
    point.time = point_time_in(&point, view);

    Row general = *row;
    if (point.step->name) general.variant = point.step->name;
    if (point.all_cores) general.threads = NAN;
    point.key = string_set_take(strings, row_key(&general));
    point.name = string_set_take(strings, new_string("%s%s%s", general.variant, *row->params ? " " : "", row->params));
    return point;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

bool problem_is_square(Problem problem) { return !strchr(problem_size_text(problem).text, 'x'); }

static int problem_order(Problem a, Problem b) {
    if (a.op != b.op) return ORDER(a.op, b.op);
    if (a.type != b.type) return ORDER(a.type, b.type);
    if (shape_equal(a.shape, b.shape)) return 0;
    const int by_work = ORDER(problem_work(a), problem_work(b));
    if (by_work) return by_work;
    if (a.shape.m != b.shape.m) return ORDER(a.shape.m, b.shape.m);
    return a.shape.n != b.shape.n ? ORDER(a.shape.n, b.shape.n) : ORDER(shape_k(a.shape), shape_k(b.shape));
}

static double thread_rank(const RowPoint *point) {
    return point->all_cores ? (double)INFINITY : fmax(point->row->threads, 0);
}

int point_ladder_order(const RowPoint *a, const RowPoint *b) {
    if (a->row->device != b->row->device) return ORDER(a->row->device, b->row->device);
    return a->step != b->step ? ORDER(a->step, b->step) : strverscmp(a->name, b->name);
}

int point_block_order(const RowPoint *a, const RowPoint *b) {
    const int by_threads = ORDER((size_t)a->block.x * a->block.y, (size_t)b->block.x * b->block.y);
    return by_threads ? by_threads : ORDER(a->block.x, b->block.x);
}

int point_order(const void *left, const void *right) {
    const RowPoint *a = left, *b = right;
    int order = problem_order(a->problem, b->problem);
    if (!order) order = point_ladder_order(a, b);
    if (!order) order = point_block_order(a, b);
    if (!order) order = ORDER(thread_rank(a), thread_rank(b));
    return order ? order : strcmp(a->key, b->key);
}

bool point_is_timed(const RowPoint *point) { return point && !isnan(point->time.ms); }

void user_kernels_first(PointList *points) {
    for (size_t i = 0, placed = 0; i < points->count; i++) {
        const RowPoint *point = points->items[i];
        if (!point_is_user_kernel(point)) continue;
        for (size_t j = i; j > placed; j--) points->items[j] = points->items[j - 1];
        points->items[placed++] = point;
    }
}

double point_ms(const RowPoint *point) { return point ? point->time.ms : (double)NAN; }

int point_bits_dropped(const RowPoint *point) {
    const double stated = point->row->precision_bits, all = type_precision(point->problem.type);
    return stated >= 1 && stated < all ? (int)(all - stated) : 0;
}

bool point_is_step(const RowPoint *point) {
    return !point_is_user_kernel(point) && !point->step->library && !point->step->openacc && !point_bits_dropped(point);
}

static bool passes_set(Set set, int value) { return !set || !value || (set & SET(value)); }

static bool passes_size(const RowPoint *point, const Filters *filters) {
    Shape shape;
    Error ignored = {0};
    for (size_t i = 0; i < filters->sizes.count; i++)
        if (operation_shape(point->problem.op, filters->sizes.items[i], &shape, &ignored) &&
            shape_equal(shape, point->problem.shape))
            return true;
    return !filters->sizes.count;
}

// As in a sweep, a filter leaves alone the variants that don't have its axis.
bool point_passes(const RowPoint *point, const Filters *filters) {
    const Row *row = point->row;
    bool variant = !filters->variants.count, block = !filters->blocks.count || !point->block.x;
    bool threads = !filters->threads.count || isnan(row->threads) || point->step == ladder_step_of("serial");
    for (size_t i = 0; i < filters->variants.count; i++)
        variant = variant || strcasecmp(filters->variants.items[i], row->variant) == 0;
    for (size_t i = 0; i < filters->blocks.count; i++)
        block = block || block_equal(filters->blocks.items[i], point->block);
    for (size_t i = 0; i < filters->threads.count; i++) threads = threads || filters->threads.items[i] == row->threads;
    return variant && block && threads && passes_set(filters_ops(filters), row->op) &&
           passes_set(filters->types, row->type) && passes_set(filters->caches, row->cache) &&
           passes_set(filters->memories, row->memory) && passes_size(point, filters);
}

bool point_is_default(const RowPoint *point) {
    if (point->block.x) return block_equal(point->block, operation(point->problem.op)->default_block);
    return isnan(point->row->threads) || point->row->threads == point->row->cores;
}

bool point_same_track(const RowPoint *a, const RowPoint *b) {
    return a->name == b->name && a->row->device == b->row->device && block_equal(a->block, b->block) &&
           fmax(a->row->threads, 0) == fmax(b->row->threads, 0);
}

double point_rate(const RowPoint *point) { return point ? problem_rate(point->problem, point->time.ms) : (double)NAN; }

String point_name(const RowPoint *point, Language language) {
    if (!point_bits_dropped(point)) return stringf("%s", point->name);
    return trf(language, "%s (%.0f-bit)", point->name, point->row->precision_bits);
}

String point_setting(const RowPoint *point, Language language) {
    const double threads = point->row->threads;
    if (point->block.x || isnan(threads) || point->step == ladder_step_of("serial"))
        return stringf("%s", point->row->block);
    return stringf("%s", threads_text(language, threads).text);
}

String point_label(const RowPoint *point, Language language) {
    const String name = point_name(point, language), setting = point_setting(point, language);
    return *setting.text ? stringf("%s (%s)", name.text, setting.text) : name;
}

static String with_unusual_setting(String name, const RowPoint *point, Language language) {
    const String setting = point_setting(point, language);
    return *setting.text && (point->block.x || !point_is_default(point)) ? stringf("%s (%s)", name.text, setting.text)
                                                                         : name;
}

String point_brief_label(const RowPoint *point, Language language) {
    return with_unusual_setting(point_name(point, language), point, language);
}

String point_mention(const RowPoint *point, Language language) {
    enum { NAME_WIDTH = 60 };
    String name = stringf(CODE_MARK "%s" CODE_MARK, shortened(point->name, NAME_WIDTH).text);
    if (point_bits_dropped(point)) name = trf(language, "%s (%.0f-bit)", name.text, point->row->precision_bits);
    return with_unusual_setting(name, point, language);
}

String point_title(const RowPoint *point, Language language) {
    const Row *row = point->row;
    String title = stringf("%s %s %s, %s", word_name(&op_words, row->op), word_name(&type_words, row->type),
                           problem_size_text(point->problem).text, point_label(point, language).text);
    string_join(&title, ", ", mode_difference((Mode){row->cache, row->memory}, language).text);
    return title;
}

bool point_in_mode(const RowPoint *point, Mode mode) {
    return point->row->device == DEVICE_CPU || (point->row->cache == mode.cache && point->row->memory == mode.memory);
}

String mode_text(Mode mode, Language language) {
    static const char *const caches[CACHE_COUNT] = {"", TR("cold cache"), TR("warm cache")};
    static const char *const memories[MEMORY_COUNT] = {"", TR("pageable memory"), TR("pinned memory")};
    String text = stringf("%s", tr(language, caches[mode.cache]));
    string_join(&text, ", ", tr(language, memories[mode.memory]));
    return text;
}

String mode_difference(Mode mode, Language language) {
    if (mode.cache == CACHE_COLD) mode.cache = CACHE_NONE;
    if (mode.memory == MEMORY_PAGEABLE) mode.memory = MEMORY_NONE;
    return mode_text(mode, language);
}
