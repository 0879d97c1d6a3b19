// What holds back each of a user's GPU kernels.
#include <math.h>

#include "report/model/defines.h"
#include "report/model/roofline_bound.h"
#include "report/sections/findings.h"
#include "report/sections/study/parts.h"
#include "report/sections/study/reasons.h"

// Of the builds of one kernel, only the fastest is discussed.
static bool is_slower_build(const Slice *slice, const SizeGroup *group, const RowPoint *point) {
    const PointList builds = builds_of(slice, point);
    bool slower = false;
    FOR_EACH (build, &builds) slower = slower || point_ms(group_timed(group, *build)) < point->time.ms;
    free(builds.items);
    return slower;
}

// Where a user's kernel stands on the ladder: against the step whose time is nearest to its own.
static void find_nearest_step(const SizeGroup *group, const RowPoint *point, Language language, Lines *text) {
    const PointList ladder = group_ladder(group);
    const RowPoint *nearest = NULL;
    FOR_EACH (step, &ladder)
        if (point_is_step(*step) && (*step)->row->device == DEVICE_GPU && point_is_timed(*step) &&
            (!nearest || fabs(log((*step)->time.ms / point->time.ms)) < fabs(log(nearest->time.ms / point->time.ms))))
            nearest = *step;
    free(ladder.items);
    if (nearest)
        sentence_add(text, language, TR("It is %s %s, the nearest of gemmlab's own kernels."),
                     speed_phrase(language, point->time, nearest->time).text, point_mention(nearest, language).text);
}

// Adds an item on one kernel, and returns its main obstacle, or NULL.
static const Obstacle *discuss_kernel(const Slice *slice, const SizeGroup *group, const RowPoint *point, Lines *items) {
    const Language language = slice->view->language;
    const RooflineBound roof = roofline_bound(slice->machine, point);
    const String name = point_mention(point, language);
    const ShortText rate = rate_text(language, slice_rate_kind(slice), point_rate(point));
    Lines text = {0};
    const Obstacle *obstacle = NULL;
    if (roof.binds) {
        find_bound(slice, group, point, &text);
    } else {
        sentence_add(&text, language,
                     isnan(roof.share) ? TR("At size %s, %s reaches %s.")
                                       : TR("At size %s, %s reaches %s, or %s of its ceiling."),
                     slice_size_text(slice, group).text, name.text, rate.text, percent_text(language, roof.share).text);
        if (point_kernel_time(point).ms < 3 * machine_probe(slice->machine, PROBE_LAUNCH, MEMORY_NONE))
            sentence_add(&text, language,
                         TR("The problem is so small that the launch itself is a large part of the time."));
        find_nearest_step(group, point, language, &text);
        obstacle = find_obstacles(slice, group, point, &text);
        if (!obstacle && point->row->occupancy_pct >= 50)
            sentence_add(&text, language,
                         has_traffic_counts(point)
                             ? TR("Nothing stands out in its accesses to memory, or in its occupancy of %.0f%%.")
                             : TR("Its occupancy is %.0f%%, so it is not short of warps."),
                         point->row->occupancy_pct);
    }
    find_counters(point, language, &text);
    lines_add_joined(items, text);
    return obstacle;
}

void write_user_kernels(Draft *draft) {
    enum { NAMED_LIMIT = 3 };
    const Subject *subject = draft->kernels;
    const Language language = draft->language;
    const Section section = section_begin(draft, 3, tr(language, "What limits the code under study"));
    Lines items = {0}, named = {0};
    String only = {""}; // the summary's sentence, if one kernel has an obstacle
    bool uncounted = false;
    FOR_EACH (track, &subject->tracks) {
        if (!point_is_user_kernel(*track) || (*track)->row->device != DEVICE_GPU) continue;
        const SizeGroup *group = subject_largest(subject, *track);
        const RowPoint *point = group_timed(group, *track);
        if (is_slower_build(subject->whole, group, point)) continue;
        const Obstacle *obstacle = discuss_kernel(subject->whole, group, point, &items);
        uncounted = uncounted || !has_traffic_counts(point);
        if (!obstacle) continue;
        const String name = point_mention(point, language);
        sentence_add(&draft->conclusions, language, TR("To speed up %s, %s."), name.text, tr(language, obstacle->cure));
        if (!named.count)
            only = trf(language, "The main obstacle for %s is %s.", name.text, tr(language, obstacle->name));
        if (named.count < NAMED_LIMIT)
            sentence_add(&named, language, TR("%s for `%s`"), tr(language, obstacle->name),
                         shortened(point->name, 40).text);
    }
    const size_t count = named.count;
    const String list = listed(named, language);
    if (count == 1) APPEND(&draft->summary[TOPIC_OBSTACLE], new_string("%s", only.text));
    if (count > 1) sentence_add(&draft->summary[TOPIC_OBSTACLE], language, TR("The main obstacles are %s."), list.text);
    if (uncounted)
        sentence_add(&items, language,
                     TR("This run did not count memory traffic. `gemmlab explain FILE` counts sectors and bank "
                        "conflicts for each line of a kernel."));
    FOR_EACH (item, &items) document_text(draft->document, PART_PARAGRAPH, *item);
    lines_free(&items);
    section_end(draft, section);
}
