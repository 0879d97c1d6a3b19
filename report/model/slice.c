#include "report/model/slice.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static bool belongs(const Slice *slice, const RowPoint *point) {
    return point->problem.op == slice->op && point->problem.type == slice->type && point_in_mode(point, slice->mode);
}

// Returns how many GPU points it found.
static size_t gather(Slice *slice) {
    const Points *shown = &slice->machine->shown, *all = &slice->machine->all;
    size_t on_gpu = 0, next = 0;
    for (const RowPoint *point = shown->items; point < shown->items + shown->count; point++) {
        if (!belongs(slice, point)) continue;
        if (!slice->cases.count || !problem_equal(slice->cases.items[slice->cases.count - 1].problem, point->problem))
            APPEND(&slice->cases, (Case){point->problem});
        APPEND(&slice->cases.items[slice->cases.count - 1].points, point);
        on_gpu += point->row->device == DEVICE_GPU;
    }
    // Both lists are in point_order, so each case is met in turn.
    for (Case *c = slice->cases.items; c && c < slice->cases.items + slice->cases.count; c++) {
        while (!problem_equal(all->items[next].problem, c->problem)) next++;
        for (; next < all->count && problem_equal(all->items[next].problem, c->problem); next++)
            if (belongs(slice, &all->items[next])) APPEND(&c->yardsticks, &all->items[next]);
    }
    return on_gpu;
}

static void slice_free(Slice *slice) {
    for (size_t i = 0; i < slice->cases.count; i++) {
        free(slice->cases.items[i].points.items);
        free(slice->cases.items[i].yardsticks.items);
    }
    free(slice->cases.items);
}

// A slice for each mode that has GPU points, or else one for the CPU alone. The remainders put the empty mode last.
static void add_modes(Slices *slices, Slice blank) {
    const size_t first = slices->count;
    for (int cache = 1; cache <= CACHE_COUNT; cache++)
        for (int memory = 1; memory <= MEMORY_COUNT; memory++) {
            Slice slice = blank;
            slice.mode = (Mode){(Cache)(cache % CACHE_COUNT), (Memory)(memory % MEMORY_COUNT)};
            slice.usual_mode = slices->count > first ? slices->items[first].mode : slice.mode;
            slice.leads = !slices->count || slices->items[slices->count - 1].op != slice.op;
            const bool last_chance = !slice.mode.cache && !slice.mode.memory && slices->count == first;
            if (gather(&slice) || (last_chance && slice.cases.count))
                APPEND(slices, slice);
            else
                slice_free(&slice);
        }
}

Slices slices_of(const Machine *machine, const View *view) {
    Slices slices = {0};
    for (Op op = OP_GEMM; op < OP_COUNT && machine->shown.count; op++)
        for (Type type = TYPE_F32; type < TYPE_COUNT; type++) add_modes(&slices, (Slice){machine, view, op, type});
    return slices;
}

void slices_free(Slices *slices) {
    for (size_t i = 0; i < slices->count; i++) slice_free(&slices->items[i]);
    free(slices->items);
}

bool slice_is_usual(const Slice *slice) {
    return slice->mode.cache == slice->usual_mode.cache && slice->mode.memory == slice->usual_mode.memory;
}

String slice_title(const Slice *slice) {
    String title = string_format("%s %s", word_name(&op_words, slice->op), word_name(&type_words, slice->type));
    string_join(&title, ", ", mode_peculiarity(slice->mode, slice->view->language).text);
    return title;
}

static size_t count_variants(const Case *c, Device device) {
    size_t count = 0;
    const char *previous = NULL;
    for (size_t i = 0; i < c->points.count; i++) {
        const RowPoint *point = c->points.items[i];
        if (!point_is_timed(point) || (device && point->row->device != device)) continue;
        count += point->name != previous;
        previous = point->name;
    }
    return count;
}

const Case *slice_focus(const Slice *slice, Device device) {
    const Case *best = slice->cases.items;
    for (const Case *c = best; c < slice->cases.items + slice->cases.count; c++)
        if (count_variants(c, device) >= count_variants(best, device)) best = c;
    return best;
}

const Case *slice_largest(const Slice *slice, Device device) {
    for (size_t i = slice->cases.count; i-- > 0;)
        if (count_variants(&slice->cases.items[i], device)) return &slice->cases.items[i];
    return NULL;
}

static int ladder_order(const void *left, const void *right) {
    return point_ladder_order(*(const RowPoint *const *)left, *(const RowPoint *const *)right);
}

PointList slice_variants(const Slice *slice) {
    PointList variants = {0};
    for (const Case *c = slice->cases.items; c < slice->cases.items + slice->cases.count; c++)
        for (size_t i = 0; i < c->points.count; i++) {
            size_t known = 0;
            while (known < variants.count && variants.items[known]->name != c->points.items[i]->name) known++;
            if (known == variants.count) APPEND(&variants, c->points.items[i]);
        }
    if (variants.count) qsort(variants.items, variants.count, sizeof(const RowPoint *), ladder_order);
    return variants;
}

int case_bits_dropped(const Case *c, Device device) {
    int fewest = INT_MAX;
    for (size_t i = 0; i < c->points.count; i++) {
        const RowPoint *point = c->points.items[i];
        if (point_is_timed(point) && (!device || point->row->device == device) && point_bits_dropped(point) < fewest)
            fewest = point_bits_dropped(point);
    }
    return fewest;
}

const RowPoint *case_best(const Case *c, Among among) {
    const int may_drop = among.name ? INT_MAX : case_bits_dropped(c, among.device);
    const RowPoint *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < c->points.count; i++) {
        const RowPoint *point = c->points.items[i];
        if ((among.device && point->row->device != among.device) || (among.name && point->name != among.name) ||
            point->name == among.other_than || (among.no_libraries && point->rung->library) ||
            point_bits_dropped(point) > may_drop)
            continue;
        const double ms = among.with_transfers ? point_trip_time(point).ms : point->time.ms;
        if (ms < least) {
            least = ms;
            best = point;
        }
    }
    return best;
}

static const RowPoint *representative(const RowPoint *so_far, const RowPoint *point) {
    if (!point_is_timed(point)) return so_far;
    if (!so_far) return point;
    if (point_is_default(point) != point_is_default(so_far)) return point_is_default(point) ? point : so_far;
    return point->time.ms < so_far->time.ms ? point : so_far;
}

const RowPoint *case_yardstick(const Case *c, const char *variant) {
    const RowPoint *found = NULL;
    for (size_t i = 0; i < c->yardsticks.count; i++)
        if (strcasecmp(c->yardsticks.items[i]->row->variant, variant) == 0)
            found = representative(found, c->yardsticks.items[i]);
    return found;
}

PointList case_ladder(const Case *c) {
    PointList ladder = {0};
    for (size_t i = 0; i < c->points.count; i++) {
        const RowPoint *point = c->points.items[i];
        if (ladder.count && ladder.items[ladder.count - 1]->name == point->name)
            ladder.items[ladder.count - 1] = representative(ladder.items[ladder.count - 1], point);
        else if (point_is_timed(point))
            APPEND(&ladder, point);
    }
    return ladder;
}

const RowPoint *case_on_track(const Case *c, const RowPoint *like) {
    for (size_t i = 0; i < c->points.count; i++)
        if (point_same_track(c->points.items[i], like)) return c->points.items[i];
    return NULL;
}

PointList case_settings(const Case *c, const char *name) {
    PointList settings = {0};
    for (size_t i = 0; i < c->points.count; i++)
        if (c->points.items[i]->name == name && point_is_timed(c->points.items[i]))
            APPEND(&settings, c->points.items[i]);
    return settings;
}

const Case *slice_widest_sweep(const Slice *slice, const char *name) {
    const Case *widest = NULL;
    size_t most = 2;
    for (const Case *c = slice->cases.items; c < slice->cases.items + slice->cases.count; c++) {
        const PointList settings = case_settings(c, name);
        if (settings.count >= most) {
            most = settings.count;
            widest = c;
        }
        free(settings.items);
    }
    return widest;
}
