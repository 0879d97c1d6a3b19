#include "report/model/slice.h"

#include <limits.h>
#include <math.h>
#include <strings.h>

#include "report/model/typed_filters.h"

static bool belongs(const Slice *slice, const RowPoint *point) {
    return point->problem.op == slice->op && point->problem.type == slice->type && point_in_mode(point, slice->mode);
}

// Returns how many GPU points it found.
static size_t gather(Slice *slice) {
    const Points *shown = &slice->machine->shown, *all = &slice->machine->all;
    size_t on_gpu = 0, next = 0;
    FOR_EACH (point, shown) {
        if (!belongs(slice, point)) continue;
        if (!slice->groups.count ||
            !problem_equal(slice->groups.items[slice->groups.count - 1].problem, point->problem))
            APPEND(&slice->groups, (SizeGroup){point->problem});
        APPEND(&slice->groups.items[slice->groups.count - 1].points, point);
        on_gpu += point->row->device == DEVICE_GPU;
    }
    // Both lists are in point_order, so each size is met in turn.
    for (SizeGroup *group = slice->groups.items; group && group < slice->groups.items + slice->groups.count; group++) {
        while (!problem_equal(all->items[next].problem, group->problem)) next++;
        for (; next < all->count && problem_equal(all->items[next].problem, group->problem); next++)
            if (belongs(slice, &all->items[next])) APPEND(&group->yardsticks, &all->items[next]);
    }
    return on_gpu;
}

void slice_free(Slice *slice) {
    FOR_EACH (group, &slice->groups) {
        free(group->points.items);
        free(group->yardsticks.items);
    }
    free(slice->groups.items);
}

// The main track of the baseline among the groups' points. Of several builds of it, the first.
static const RowPoint *baseline_track(const Slice *slice) {
    const PointList tracks = slice_main_tracks(slice);
    const RowPoint *found = NULL;
    FOR_EACH (track, &tracks)
        if (!found && strcasecmp((*track)->row->variant, slice->view->baseline) == 0) found = *track;
    free(tracks.items);
    return found;
}

// A track that is shown comes before one that the filters hide, so that no line is divided by its unseen twin.
static void find_baseline(Slice *slice) {
    Slice unfiltered = {.view = slice->view};
    FOR_EACH (group, &slice->groups) APPEND(&unfiltered.groups, (SizeGroup){group->problem, group->yardsticks});
    slice->baseline = baseline_track(slice);
    if (!slice->baseline) slice->baseline = baseline_track(&unfiltered);
    FOR_EACH (group, &slice->groups)
        group->baseline = group_timed(&(SizeGroup){group->problem, group->yardsticks}, slice->baseline);
    free(unfiltered.groups.items);
}

static void place_sizes(Slice *slice) {
    Filters recorded = typed_filter(slice->groups.items[0].points.items[0]->row, AXIS_SIZE);
    const Filters *typed = slice->view->filters->sizes.count ? slice->view->filters : &recorded;
    for (size_t i = 0; i < typed->sizes.count; i++) {
        Shape shape = {0};
        operation_shape(slice->op, typed->sizes.items[i], &shape, &(Error){0});
        FOR_EACH (group, &slice->groups)
            if (!group->place && shape_equal(shape, group->problem.shape)) group->place = i + 1;
    }
    FOR_EACH (group, &slice->groups) slice->oblong = slice->oblong || !problem_is_square(group->problem);
    filters_free(&recorded);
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
            if (gather(&slice) || (last_chance && slice.groups.count))
                APPEND(slices, slice);
            else
                slice_free(&slice);
        }
}

Slices slices_of(const Machine *machine, const View *view) {
    Slices slices = {0};
    for (Op op = OP_GEMM; op < OP_COUNT && machine->shown.count; op++)
        for (Type type = TYPE_F32; type < TYPE_COUNT; type++) add_modes(&slices, (Slice){machine, view, op, type});
    FOR_EACH (slice, &slices) {
        find_baseline(slice);
        place_sizes(slice);
    }
    return slices;
}

void slices_free(Slices *slices) {
    FOR_EACH (slice, slices) slice_free(slice);
    free(slices->items);
}

Slice slice_narrowed(const Slice *slice, const PointList *tracks) {
    Slice narrow = *slice;
    narrow.groups.items = NULL;
    narrow.groups.count = narrow.groups.capacity = 0;
    FOR_EACH (group, &slice->groups) {
        SizeGroup kept = {group->problem, .baseline = group->baseline, .place = group->place};
        FOR_EACH (point, &group->points)
            FOR_EACH (track, tracks)
                if (point_same_track(*point, *track)) APPEND(&kept.points, *point);
        if (!kept.points.count) continue;
        FOR_EACH (point, &group->yardsticks) APPEND(&kept.yardsticks, *point);
        APPEND(&narrow.groups, kept);
    }
    return narrow;
}

const SizeGroup *slice_group(const Slice *slice, const SizeGroup *like) {
    FOR_EACH (group, &slice->groups)
        if (problem_equal(group->problem, like->problem)) return group;
    return NULL;
}

GroupList slice_groups(const Slice *slice) {
    GroupList groups = {0};
    FOR_EACH (group, &slice->groups) APPEND(&groups, group);
    return groups;
}

// Sizes that were not typed come last.
static int typed_order(const void *left, const void *right) {
    const SizeGroup *a = *(const SizeGroup *const *)left, *b = *(const SizeGroup *const *)right;
    if (a->place == b->place) return (a > b) - (a < b);
    return !b->place || (a->place && a->place < b->place) ? -1 : 1;
}

GroupList slice_groups_as_typed(const Slice *slice) {
    const GroupList groups = slice_groups(slice);
    if (groups.count) qsort(groups.items, groups.count, sizeof(const SizeGroup *), typed_order);
    return groups;
}

void groups_thin(GroupList *groups, size_t limit) {
    if (groups->count <= limit) return;
    const size_t last = groups->count - 1, stride = (last + limit - 2) / (limit - 1);
    groups->count = 0;
    for (size_t i = 0; i < last; i += stride) groups->items[groups->count++] = groups->items[i];
    groups->items[groups->count++] = groups->items[last];
}

PointList groups_tracks(const GroupList *groups, const char *name) {
    PointList tracks = {0};
    for (size_t i = groups->count; i-- > 0;) {
        const PointList settings = group_settings(groups->items[i], name);
        for (size_t j = 0; j < settings.count; j++) {
            size_t known = 0;
            while (known < tracks.count && !point_same_track(tracks.items[known], settings.items[j])) known++;
            if (known == tracks.count) APPEND(&tracks, settings.items[j]);
        }
        free(settings.items);
    }
    return tracks;
}

size_t groups_track_length(const GroupList *groups, const RowPoint *track) {
    size_t length = 0;
    FOR_EACH (group, groups) length += group_timed(*group, track) != NULL;
    return length;
}

const RowPoint *groups_main_track(const GroupList *groups, const char *name) {
    const PointList tracks = groups_tracks(groups, name);
    const RowPoint *best = NULL;
    size_t most = 0;
    FOR_EACH (track, &tracks) {
        const size_t merit = 2 * groups_track_length(groups, *track) + point_is_default(*track);
        if (merit < most || (merit == most && point_kernel_time(*track).ms >= point_kernel_time(best).ms)) continue;
        most = merit;
        best = *track;
    }
    free(tracks.items);
    return best;
}

ShortText slice_problem_text(const Slice *slice, Problem problem) {
    const Shape shape = problem.shape;
    if (!slice->oblong) return problem_size_text(problem);
    return size_text((Size){{shape.m, shape.n, shape_k(shape)}, shape_k(shape) ? 3 : 2});
}

const char *size_notation(Op op, bool oblong) {
    const Operation *entry = operation(op);
    if (oblong) return entry->has_k || entry->usual_filter ? "m × n × k" : "m × n";
    return !entry->has_m || entry->is_elementwise ? "n" : entry->has_k ? "m = n = k" : "m = n";
}

String slice_baseline_label(const Slice *slice) {
    return slice->baseline ? point_brief_label(slice->baseline, slice->view->language)
                           : stringf("%s", slice->view->baseline);
}

RateKind slice_rate_kind(const Slice *slice) { return problem_rate_kind(slice->groups.items[0].problem); }

bool slice_is_usual(const Slice *slice) {
    return slice->mode.cache == slice->usual_mode.cache && slice->mode.memory == slice->usual_mode.memory;
}

String slice_title(const Slice *slice) {
    String title = stringf("%s %s", word_name(&op_words, slice->op), word_name(&type_words, slice->type));
    string_join(&title, ", ", mode_difference(slice->mode, slice->view->language).text);
    return title;
}

static size_t count_variants(const SizeGroup *group, Device device) {
    size_t count = 0;
    const char *previous = NULL;
    for (size_t i = 0; i < group->points.count; i++) {
        const RowPoint *point = group->points.items[i];
        if (!point_is_timed(point) || (device && point->row->device != device)) continue;
        count += point->name != previous;
        previous = point->name;
    }
    return count;
}

const SizeGroup *slice_focus(const Slice *slice, Device device) {
    const SizeGroup *best = slice->groups.items;
    for (const SizeGroup *group = best; group < slice->groups.items + slice->groups.count; group++)
        if (count_variants(group, device) >= count_variants(best, device)) best = group;
    return best;
}

const SizeGroup *slice_largest(const Slice *slice, Device device) {
    for (size_t i = slice->groups.count; i-- > 0;)
        if (count_variants(&slice->groups.items[i], device)) return &slice->groups.items[i];
    return NULL;
}

const RowPoint *slice_only_track(const Slice *slice, Device device) {
    const RowPoint *only = NULL;
    FOR_EACH (group, &slice->groups)
        FOR_EACH (point, &group->points) {
            if ((*point)->row->device != device || !point_is_timed(*point)) continue;
            if (only && !point_same_track(only, *point)) return NULL;
            only = *point;
        }
    return only;
}

static int ladder_order(const void *left, const void *right) {
    return point_ladder_order(*(const RowPoint *const *)left, *(const RowPoint *const *)right);
}

PointList slice_variants(const Slice *slice) {
    PointList variants = {0};
    FOR_EACH (group, &slice->groups)
        for (size_t i = 0; i < group->points.count; i++) {
            size_t known = 0;
            while (known < variants.count && variants.items[known]->name != group->points.items[i]->name) known++;
            if (known == variants.count) APPEND(&variants, group->points.items[i]);
        }
    if (variants.count) qsort(variants.items, variants.count, sizeof(const RowPoint *), ladder_order);
    return variants;
}

PointList slice_main_tracks(const Slice *slice) {
    const GroupList groups = slice_groups(slice);
    PointList tracks = slice_variants(slice);
    size_t kept = 0;
    FOR_EACH (variant, &tracks) {
        const RowPoint *track = groups_main_track(&groups, (*variant)->name);
        if (track) tracks.items[kept++] = track;
    }
    tracks.count = kept;
    user_kernels_first(&tracks);
    free(groups.items);
    return tracks;
}

int group_bits_dropped(const SizeGroup *group, Device device) {
    int fewest = INT_MAX;
    for (size_t i = 0; i < group->points.count; i++) {
        const RowPoint *point = group->points.items[i];
        if (point_is_timed(point) && (!device || point->row->device == device) && point_bits_dropped(point) < fewest)
            fewest = point_bits_dropped(point);
    }
    return fewest;
}

const RowPoint *group_best(const SizeGroup *group, PointFilter filter) {
    const int may_drop = filter.name ? INT_MAX : group_bits_dropped(group, filter.device);
    const RowPoint *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < group->points.count; i++) {
        const RowPoint *point = group->points.items[i];
        if ((filter.device && point->row->device != filter.device) || (filter.name && point->name != filter.name) ||
            point->name == filter.other_than || (filter.no_libraries && point->step->library) ||
            (filter.user_kernels && !point_is_user_kernel(point)) || point_bits_dropped(point) > may_drop)
            continue;
        const double ms = filter.with_transfers ? point_end_to_end_time(point).ms : point->time.ms;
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

const RowPoint *group_yardstick(const SizeGroup *group, const char *variant) {
    const RowPoint *found = NULL;
    for (size_t i = 0; i < group->yardsticks.count; i++)
        if (strcasecmp(group->yardsticks.items[i]->row->variant, variant) == 0)
            found = representative(found, group->yardsticks.items[i]);
    return found;
}

const RowPoint *group_library(const SizeGroup *group, Device device) {
    FOR_EACH (point, &group->yardsticks) {
        if ((*point)->row->device == device && point_is_exact_library(*point) && point_is_timed(*point))
            return group_yardstick(group, (*point)->step->name);
    }
    return NULL;
}

PointList group_ladder(const SizeGroup *group) {
    PointList ladder = {0};
    for (size_t i = 0; i < group->points.count; i++) {
        const RowPoint *point = group->points.items[i];
        if (ladder.count && ladder.items[ladder.count - 1]->name == point->name)
            ladder.items[ladder.count - 1] = representative(ladder.items[ladder.count - 1], point);
        else if (point_is_timed(point))
            APPEND(&ladder, point);
    }
    return ladder;
}

const RowPoint *group_on_track(const SizeGroup *group, const RowPoint *like) {
    for (size_t i = 0; i < group->points.count; i++)
        if (point_same_track(group->points.items[i], like)) return group->points.items[i];
    return NULL;
}

const RowPoint *group_timed(const SizeGroup *group, const RowPoint *like) {
    const RowPoint *point = like ? group_on_track(group, like) : NULL;
    return point_is_timed(point) ? point : NULL;
}

PointList group_settings(const SizeGroup *group, const char *name) {
    PointList settings = {0};
    for (size_t i = 0; i < group->points.count; i++)
        if (group->points.items[i]->name == name && point_is_timed(group->points.items[i]))
            APPEND(&settings, group->points.items[i]);
    return settings;
}

const SizeGroup *slice_widest_sweep(const Slice *slice, const char *name) {
    const SizeGroup *widest = NULL;
    size_t most = 2;
    FOR_EACH (group, &slice->groups) {
        const PointList settings = group_settings(group, name);
        if (settings.count >= most) {
            most = settings.count;
            widest = group;
        }
        free(settings.items);
    }
    return widest;
}
