// What a --define, the block's shape and the number of threads change.
#include <string.h>

#include "report/model/defines.h"
#include "report/model/typed_filters.h"
#include "report/sections/findings.h"
#include "report/sections/study/parts.h"
#include "report/sections/study/reasons.h"

enum { DISCUSSED_LIMIT = 3, CHART_LIMIT = 2, WARP = 32 };

// The points of these tracks at the largest size that the most of them ran, and that size.
static PointList at_widest_size(const Slice *slice, const PointList *tracks, const SizeGroup **size) {
    PointList widest = {0};
    FOR_EACH (group, &slice->groups) {
        PointList points = {0};
        FOR_EACH (track, tracks)
            if (group_timed(group, *track)) APPEND(&points, group_timed(group, *track));
        const bool wider = points.count >= widest.count;
        free(wider ? widest.items : points.items);
        if (wider) widest = points;
        if (wider) *size = group;
    }
    return widest;
}

static void discuss_builds(Draft *draft, const PointList *builds, Lines *text) {
    const Slice *slice = draft->viewed->whole;
    const Language language = draft->language;
    const SizeGroup *group = slice->groups.items;
    const PointList points = at_widest_size(slice, builds, &group);
    const Spread spread = spread_of(&points);
    free(points.items);
    if (!spread.second) return;
    const String best = build_defines(builds, spread.best, DEFINE_BOTH),
                 worst = build_defines(builds, spread.worst, DEFINE_BOTH);
    const char *kernel = spread.best->row->variant;
    const ShortText size = slice_size_text(slice, group);
    if (timing_compare(spread.best->time, spread.worst->time) == TIME_SAME) {
        sentence_add(text, language, TR("For `%s` at size %s, `%s` makes no difference that could be measured."),
                     kernel, size.text, build_defines(builds, spread.best, DEFINE_NAMES).text);
        lines_copy_last(&draft->conclusions, text, 0);
        return;
    }
    sentence_add(text, language, TR("For `%s` at size %s the best build is `%s`, which is %s the worst, `%s`."), kernel,
                 size.text, best.text, speed_phrase(language, spread.best->time, spread.worst->time).text, worst.text);
    lines_copy_last(&draft->summary[TOPIC_DEFINE], text, 0);
    sentence_add(&draft->conclusions, language, TR("At size %s, `%s` should be built with `%s`."), size.text, kernel,
                 best.text);
    if (timing_compare(spread.best->time, spread.second->time) == TIME_SAME)
        sentence_add(text, language, TR("`%s` ties with it."), build_defines(builds, spread.second, DEFINE_BOTH).text);
    find_reasons(spread.worst, spread.best, worst.text, best.text, language, text);
    if (!has_traffic_counts(spread.best) && spread.best->row->shared_bytes > spread.worst->row->shared_bytes &&
        spread.worst->row->shared_bytes > 0)
        sentence_add(text, language,
                     TR("Its blocks hold %s KiB of shared memory rather than %s, and a larger tile lets more threads "
                        "use each value that is loaded."),
                     digits_text(language, spread.best->row->shared_bytes / 1024, 2).text,
                     digits_text(language, spread.worst->row->shared_bytes / 1024, 2).text);
    FOR_EACH (other, &slice->groups) {
        const RowPoint *own = group_timed(other, spread.best);
        FOR_EACH (build, builds) {
            if (!own || timing_compare(point_time(group_timed(other, *build)), own->time) != TIME_FASTER) continue;
            sentence_add(text, language, TR("At size %s, however, `%s` is faster."), slice_size_text(slice, other).text,
                         build_defines(builds, *build, DEFINE_BOTH).text);
            return;
        }
    }
}

void write_defines(Draft *draft) {
    const Subject *subject = draft->viewed;
    Section section = section_begin(draft, 3, tr(draft->language, "Compile-time parameters"));
    const char *previous = "";
    size_t discussed = 0;
    FOR_EACH (track, &subject->tracks) {
        if (strcmp((*track)->row->variant, previous) == 0) continue;
        previous = (*track)->row->variant;
        const PointList builds = builds_of(subject->whole, *track);
        if (builds.count > 1 && discussed++ < CHART_LIMIT) {
            discuss_builds(draft, &builds, &section.text);
            chart_defines(&draft->chapter, subject->whole, *track);
        }
        free(builds.items);
    }
    section_end(draft, section);
}

// Of the blocks that were also tried turned on their side, the pair that differs most.
static void discuss_turned_block(const PointList *blocks, Spread mentioned, Language language, Lines *text) {
    const RowPoint *fast = NULL, *slow = NULL;
    double most = 1.1;
    FOR_EACH (a, blocks)
        FOR_EACH (b, blocks) {
            if ((*a)->block.x != (*b)->block.y || (*a)->block.y != (*b)->block.x ||
                (*b)->time.ms / (*a)->time.ms <= most)
                continue;
            fast = *a;
            slow = *b;
            most = slow->time.ms / fast->time.ms;
        }
    if (!fast || timing_compare(fast->time, slow->time) != TIME_FASTER) return;
    const String reasons = reasons_between(slow, fast, language);
    if (fast != mentioned.best || slow != mentioned.worst)
        sentence_add(text, language,
                     *reasons.text ? TR("With the same number of threads, %s is %s %s: %s.")
                                   : TR("With the same number of threads, %s is %s %s."),
                     fast->row->block, speed_phrase(language, fast->time, slow->time).text, slow->row->block,
                     reasons.text);
    if (fast->block.x > slow->block.x && slow->block.x < WARP && fast->row->shared_bytes == 0)
        sentence_add(text, language,
                     TR("A warp is 32 threads taken along x, so a narrow block spreads it over several rows of the "
                        "matrix, and its accesses coalesce less well."));
}

static void discuss_blocks(Draft *draft, const SizeGroup *group, const RowPoint *track, bool first) {
    const Language language = draft->language;
    const PointList blocks = group_settings(group, track->name);
    const Spread spread = spread_of(&blocks);
    Lines text = {0};
    find_best_block(draft->kernels->whole, group, &blocks, &text);
    if (first) lines_copy_last(&draft->conclusions, &text, 0);
    find_reasons(spread.worst, spread.best, spread.worst->row->block, spread.best->row->block, language, &text);
    discuss_turned_block(&blocks, spread, language, &text);
    document_sentences(draft->document, text);
    free(blocks.items);
}

// A map if the blocks make a grid; else a line for each block, if they are few; else a line for each size.
static void draw_blocks(const Draft *draft, const RowPoint *track) {
    const Slice *slice = draft->kernels->whole;
    const size_t before = draft->document->figures;
    if (!chart_block_map(&draft->chapter, slice, track)) chart_settings_against_size(&draft->chapter, slice, track);
    if (draft->document->figures == before) chart_block_lines(&draft->chapter, slice, track);
}

void write_blocks(Draft *draft) {
    const Subject *subject = draft->kernels;
    Section section = section_begin(draft, 3, tr(draft->language, "The block's shape"));
    PointList swept = {0};
    FOR_EACH (track, &subject->tracks)
        if ((*track)->block.x && slice_widest_sweep(subject->whole, (*track)->name) && swept.count < DISCUSSED_LIMIT)
            APPEND(&swept, *track);
    FOR_EACH (track, &swept)
        discuss_blocks(draft, slice_widest_sweep(subject->whole, (*track)->name), *track, track == swept.items);
    for (size_t i = 0; i < swept.count && i < CHART_LIMIT; i++)
        if (point_is_user_kernel(swept.items[i]) == point_is_user_kernel(swept.items[0]))
            draw_blocks(draft, swept.items[i]);
    section_end(draft, section);
    free(swept.items);
}

// Beside a GPU, the threads are part of the story only if they were asked for.
void write_threads(Draft *draft) {
    const Subject *subject = draft->kernels;
    const Slice *slice = subject->whole;
    Filters recorded = typed_filter(subject->lead->row, AXIS_THREADS);
    const bool wanted =
        subject->lead->row->device == DEVICE_CPU || recorded.threads.count || subject->view.filters->threads.count;
    filters_free(&recorded);
    if (!wanted) return;
    Section section = section_begin(draft, 3, tr(draft->language, "CPU threads"));
    PointList swept = {0};
    FOR_EACH (track, &subject->tracks) {
        const SizeGroup *group = (*track)->row->device == DEVICE_CPU ? slice_widest_sweep(slice, (*track)->name) : NULL;
        if (!group) continue;
        APPEND(&swept, *track);
        const PointList counts = group_settings(group, (*track)->name);
        if (section.text.count < DISCUSSED_LIMIT) find_scaling(slice, group, &counts, &section.text);
        free(counts.items);
    }
    lines_copy_last(&draft->conclusions, &section.text, 0);
    chart_scaling(&draft->chapter, slice, &swept);
    free(swept.items);
    section_end(draft, section);
}
