#include "report/sections/study/subject.h"

#include "report/charts/charts.h"
#include "report/model/cliff.h"

// The rest of the lines are for a baseline and a library.
enum { USER_KERNEL_LIMIT = STUDY_LINES - 2 };

static Points retimed(const Points *points, const View *view) {
    Points copy = {0};
    FOR_EACH (point, points) {
        APPEND(&copy, *point);
        copy.items[copy.count - 1].time = point_time_in(point, view);
    }
    return copy;
}

static const Slice *main_slice(const Slices *slices) {
    const Slice *best = NULL;
    size_t most_own = 0, most = 0;
    FOR_EACH (slice, slices) {
        size_t own = 0, timed = 0;
        FOR_EACH (group, &slice->groups)
            FOR_EACH (point, &group->points) {
                timed += point_is_timed(*point);
                own += point_is_timed(*point) && point_is_user_kernel(*point);
            }
        if (own < most_own || (own == most_own && timed <= most)) continue;
        best = slice;
        most_own = own;
        most = timed;
    }
    return best;
}

// At the largest size that both ran; or else by their rates. The less exact is never the faster.
static bool is_faster(const Slice *slice, const RowPoint *a, const RowPoint *b) {
    if (point_bits_dropped(a) != point_bits_dropped(b)) return point_bits_dropped(a) < point_bits_dropped(b);
    for (size_t i = slice->groups.count; i-- > 0;) {
        const RowPoint *own = group_timed(&slice->groups.items[i], a), *other = group_timed(&slice->groups.items[i], b);
        if (own && other) return point_kernel_time(own).ms < point_kernel_time(other).ms;
    }
    return point_rate(a) > point_rate(b);
}

typedef bool Test(const RowPoint *track);

static bool is_on_gpu(const RowPoint *track) { return track->row->device == DEVICE_GPU; }
static bool is_gpu_step(const RowPoint *track) { return point_is_step(track) && is_on_gpu(track); }
static bool is_built_in_on_cpu(const RowPoint *track) { return !point_is_user_kernel(track) && !is_on_gpu(track); }
static bool is_plain_user_kernel(const RowPoint *track) { return point_is_user_kernel(track) && !*track->row->params; }
static bool is_any(const RowPoint *track) { return track != NULL; }

static bool is_gpu_library(const RowPoint *track) { return is_on_gpu(track) && point_is_exact_library(track); }

static bool contains(const PointList *tracks, const RowPoint *track) {
    FOR_EACH (known, tracks)
        if (point_same_track(*known, track)) return true;
    return false;
}

// The fastest of the tracks that pass the test and are not taken, or NULL.
static const RowPoint *fastest(const Slice *slice, const PointList *tracks, Test *test, const PointList *taken) {
    const RowPoint *best = NULL;
    FOR_EACH (track, tracks)
        if (test(*track) && !contains(taken, *track) && (!best || is_faster(slice, *track, best))) best = *track;
    return best;
}

static const RowPoint *lead_among(const Slice *slice, const PointList *tracks) {
    static Test *const tests[] = {point_is_user_kernel, is_gpu_step, is_on_gpu, point_is_step, is_any};
    const RowPoint *lead = NULL;
    for (size_t i = 0; i < COUNT(tests) && !lead; i++) lead = fastest(slice, tracks, tests[i], &(PointList){0});
    return lead;
}

// What stands in for a baseline that did not run: the first step of the ladder, or the user's other kernel, or a
// library.
static const RowPoint *other_baseline(const PointList *tracks, const RowPoint *lead) {
    static Test *const tests[] = {point_is_step, is_plain_user_kernel, is_any};
    for (size_t i = 0; i < COUNT(tests); i++)
        FOR_EACH (track, tracks)
            if (tests[i](*track) && *track != lead) return *track;
    return NULL;
}

static void take(PointList *taken, const RowPoint *track, size_t limit) {
    if (track && taken->count < limit && !contains(taken, track)) APPEND(taken, track);
}

// If there is no room for all: the user's fastest, the baseline, the yardsticks, and then the ladder from its foot.
static void choose_tracks(Subject *subject, const PointList *all) {
    const Slice *slice = subject->whole;
    PointList taken = {0};
    take(&taken, subject->lead, STUDY_LINES);
    for (size_t i = 0; i < USER_KERNEL_LIMIT; i++)
        take(&taken, fastest(slice, all, point_is_user_kernel, &taken), USER_KERNEL_LIMIT);
    if (slice->baseline && contains(all, slice->baseline)) take(&taken, slice->baseline, STUDY_LINES);
    take(&taken, fastest(slice, all, is_gpu_library, &(PointList){0}), STUDY_LINES);
    take(&taken, fastest(slice, all, is_built_in_on_cpu, &(PointList){0}), STUDY_LINES);
    const RowPoint *in_headline = group_best(slice_fair_size(slice, subject->lead), (PointFilter){DEVICE_CPU});
    FOR_EACH (track, all)
        if (in_headline && point_same_track(*track, in_headline)) take(&taken, *track, STUDY_LINES);
    Test *const rest[] = {is_gpu_step, is_built_in_on_cpu, all->count <= STUDY_LINES ? is_any : point_is_user_kernel};
    for (size_t i = 0; i < COUNT(rest); i++)
        FOR_EACH (track, all)
            if (rest[i](*track)) take(&taken, *track, STUDY_LINES);
    FOR_EACH (track, all) {
        if (contains(&taken, *track))
            APPEND(&subject->tracks, *track);
        else
            subject->omitted_kernels += point_is_user_kernel(*track);
    }
    free(taken.items);
}

static void cut_slices(Subject *subject) {
    slices_free(&subject->slices);
    subject->slices = slices_of(&subject->machine, &subject->view);
    subject->whole = main_slice(&subject->slices);
}

Subject *subject_of(const Machine *machine, const View *view) {
    Subject *subject = allocate(1, sizeof *subject);
    *subject = (Subject){*machine, *view};
    subject->machine.all = retimed(&machine->all, view);
    subject->machine.shown = retimed(&machine->shown, view);
    cut_slices(subject);
    if (!subject->whole) return subject;
    const PointList all = slice_main_tracks(subject->whole);
    subject->lead = lead_among(subject->whole, &all);
    const RowPoint *baseline = subject->whole->baseline ? NULL : other_baseline(&all, subject->lead);
    if (baseline) {
        subject->view.baseline = baseline->row->variant;
        cut_slices(subject);
    }
    choose_tracks(subject, &all);
    subject->featured = slice_narrowed(subject->whole, &subject->tracks);
    free(all.items);
    return subject;
}

void subject_free(Subject *subject) {
    slice_free(&subject->featured);
    slices_free(&subject->slices);
    free(subject->tracks.items);
    free(subject->machine.all.items);
    free(subject->machine.shown.items);
    free(subject);
}

Slice subject_on_device(const Subject *subject, Device device) {
    PointList tracks = {0};
    FOR_EACH (track, &subject->tracks)
        if ((*track)->row->device == device) APPEND(&tracks, *track);
    const Slice slice = subject->whole ? slice_narrowed(subject->whole, &tracks) : (Slice){0};
    free(tracks.items);
    return slice;
}

const SizeGroup *subject_largest(const Subject *subject, const RowPoint *track) {
    const SizeGroup *group = &subject->whole->groups.items[subject->whole->groups.count - 1];
    while (!group_timed(group, track)) group--;
    return group;
}

const SizeGroup *subject_ladder_size(const Subject *subject) {
    if (!is_on_gpu(subject->lead)) return slice_fair_size(subject->whole, subject->lead);
    const SizeGroup *group = slice_focus(&subject->featured, DEVICE_GPU);
    return group_timed(group, subject->lead) ? slice_group(subject->whole, group)
                                             : subject_largest(subject, subject->lead);
}
