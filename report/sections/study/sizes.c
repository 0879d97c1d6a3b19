// The headline, and time against size.
#include "report/sections/findings.h"
#include "report/sections/size_table.h"
#include "report/sections/study/parts.h"

enum { ROW_LIMIT = 21 };

// Such as "53 times as fast as `omp-tuned`, the best CPU variant, and 2900 times as fast as `serial`".
static String against_rivals(const SizeGroup *group, const RowPoint *own, Language language) {
    const RowPoint *cpu = own->row->device == DEVICE_GPU ? group_best(group, (PointFilter){DEVICE_CPU}) : NULL;
    const RowPoint *baseline = group->baseline && !point_same_track(group->baseline, own) ? group->baseline : NULL;
    String text = {""};
    if (cpu && !(baseline && point_same_track(cpu, baseline)))
        text = trf(language, "%s %s, the best CPU variant", speed_phrase(language, own->time, cpu->time).text,
                   point_mention(cpu, language).text);
    if (baseline)
        string_join(&text, tr(language, ", and "),
                    stringf("%s %s", speed_phrase(language, own->time, baseline->time).text,
                            point_mention(baseline, language).text)
                        .text);
    return text;
}

static void find_headline(Draft *draft) {
    const Slice *slice = draft->viewed->whole;
    const Language language = draft->language;
    const SizeGroup *group = slice_fair_size(slice, draft->viewed->lead);
    const RowPoint *own = group_timed(group, draft->viewed->lead);
    const Device device = own->row->device;
    const String name = point_mention(own, language), rivals = against_rivals(group, own, language);
    const char *counted = device == DEVICE_CPU      ? ""
                          : slice->view->end_to_end ? TR(" with transfers")
                                                    : TR(" without transfers");
    const String time = stringf("%s%s", time_with_unit(language, own->time.ms).text, tr(language, counted));
    sentence_add(&draft->summary[TOPIC_HEADLINE], language,
                 *rivals.text ? TR("At size %s, %s computes %s on the %s in %s, which is %s.")
                              : TR("At size %s, %s computes %s on the %s in %s."),
                 slice_size_text(slice, group).text, name.text, operation(slice->op)->formula, device_name(device),
                 time.text, rivals.text);
}

// At the largest size that the CPU ran. With one CPU variant, the speed-up over the baseline says the same.
static void conclude_against_cpu(Draft *draft) {
    const Slice *slice = draft->viewed->whole;
    const Language language = draft->language;
    const SizeGroup *group = slice_largest(slice, DEVICE_CPU);
    const RowPoint *own = group ? group_timed(group, draft->viewed->lead) : NULL;
    if (!own || own->row->device != DEVICE_GPU || slice_only_track(slice, DEVICE_CPU)) return;
    const RowPoint *cpu = group_best(group, (PointFilter){DEVICE_CPU});
    sentence_add(&draft->conclusions, language,
                 TR("At size %s, the largest that the CPU ran, %s is %s %s, the best CPU variant."),
                 slice_size_text(slice, group).text, point_mention(own, language).text,
                 speed_phrase(language, own->time, cpu->time).text, point_mention(cpu, language).text);
}

// The lead's speed-up over the baseline, or its time, from the first size to the last at which it is fair.
static void find_growth(Draft *draft, Lines *text) {
    const Slice *slice = draft->viewed->whole;
    const Language language = draft->language;
    const RowPoint *lead = draft->viewed->lead;
    const bool compared = slice->baseline && !point_same_track(slice->baseline, lead);
    const SizeGroup *first = slice->groups.items, *last = slice_fair_size(slice, lead),
                    *largest = subject_largest(draft->viewed, lead);
    while (!group_timed(first, lead)) first++;
    const RowPoint *small = group_timed(first, lead), *large = group_timed(largest, lead);
    const String name = point_mention(lead, language);
    if (first != largest) {
        const double growth = problem_work(large->problem) / problem_work(small->problem);
        sentence_add(text, language, TR("From size %s to %s the work grows %s, and the time of %s goes from %s to %s."),
                     slice_size_text(slice, first).text, slice_size_text(slice, largest).text,
                     ratio_in_words(language, growth, growth < 100 ? 2 : 3).text, name.text,
                     time_with_unit(language, small->time.ms).text, time_with_unit(language, large->time.ms).text);
        if (!compared) lines_copy_last(&draft->summary[TOPIC_GROWTH], text, 0);
    }
    if (lead->row->device == DEVICE_GPU && point_rate(large) > 2 * point_rate(small))
        sentence_add(text, language,
                     TR("Its throughput rises from %s to %s, because a small problem cannot keep the whole GPU busy, "
                        "and fixed costs weigh more in it."),
                     rate_text(language, slice_rate_kind(slice), point_rate(small)).text,
                     rate_text(language, slice_rate_kind(slice), point_rate(large)).text);
    if (!compared || !last->baseline) return;
    const Timing end = group_timed(last, lead)->time;
    const String baseline = point_mention(slice->baseline, language),
                 at_end = speed_phrase(language, end, last->baseline->time);
    if (first == last || !first->baseline)
        sentence_add(&draft->conclusions, language, TR("At size %s, %s is %s %s."), slice_size_text(slice, last).text,
                     name.text, at_end.text, baseline.text);
    else
        sentence_add(&draft->conclusions, language, TR("At size %s, %s is %s %s; at size %s the speed-up is %s."),
                     slice_size_text(slice, last).text, name.text, at_end.text, baseline.text,
                     slice_size_text(slice, first).text, ratio_text(language, small->time, first->baseline->time).text);
}

// What a speed-up over the textbook loop hides: how much of it the CPU can have too.
static void find_cpu_range(Draft *draft, Lines *text) {
    const Slice *slice = draft->viewed->whole;
    const Language language = draft->language;
    const SizeGroup *group = slice_fair_size(slice, draft->viewed->lead);
    const RowPoint *best = group_best(group, (PointFilter){DEVICE_CPU}), *baseline = group->baseline;
    if (draft->viewed->lead->row->device != DEVICE_GPU || !best || !baseline || baseline->row->device != DEVICE_CPU ||
        timing_compare(best->time, baseline->time) != TIME_FASTER)
        return;
    sentence_add(text, language,
                 TR("On the CPU alone, %s is %s %s at size %s, so the best CPU variant is the fairer measure of what "
                    "the GPU adds."),
                 point_mention(best, language).text, speed_phrase(language, best->time, baseline->time).text,
                 point_mention(baseline, language).text, slice_size_text(slice, group).text);
}

static void find_cliffs(Draft *draft, Lines *text) {
    enum { CLIFF_LIMIT = 2 };
    const Slice *slice = draft->viewed->whole;
    const Language language = draft->language;
    const Cliff baseline = cliff_of(slice, slice->baseline);
    const size_t before = text->count;
    find_cliff(slice, baseline, text);
    FOR_EACH (track, &draft->viewed->tracks) {
        const Cliff cliff = cliff_of(slice, *track);
        if (!cliff.slow || text->count >= before + CLIFF_LIMIT ||
            (baseline.slow && point_same_track(*track, baseline.slow)))
            continue;
        if (baseline.slow && baseline.strided == cliff.strided &&
            problem_equal(baseline.slow->problem, cliff.slow->problem))
            sentence_add(text, language, TR("The same happens to %s."), point_mention(*track, language).text);
        else
            find_cliff(slice, cliff, text);
    }
    if (text->count == before) return;
    APPEND(&draft->summary[TOPIC_CLIFF], new_string("%s", text->items[before]));
    if (baseline.slow && baseline.strided)
        sentence_add(&draft->conclusions, language,
                     TR("A speed-up over %s at size %s would be too high, since %s slows down sharply there; "
                        "this study quotes size %s."),
                     point_mention(baseline.slow, language).text,
                     slice_problem_text(slice, baseline.slow->problem).text,
                     point_mention(baseline.slow, language).text,
                     slice_size_text(slice, slice_fair_size(slice, draft->viewed->lead)).text);
}

void write_sizes(Draft *draft) {
    const Subject *subject = draft->viewed;
    const Slice *featured = &subject->featured;
    const Language language = draft->language;
    Section section =
        section_begin(draft, 3, featured->groups.count > 1 ? tr(language, "Time against size") : tr(language, "Times"));
    find_headline(draft);
    conclude_against_cpu(draft);
    find_growth(draft, &section.text);
    find_cpu_range(draft, &section.text);
    find_cliffs(draft, &section.text);
    if (!section.text.count) lines_copy_last(&section.text, &draft->summary[TOPIC_HEADLINE], 0);
    GroupList sizes = slice_groups_as_typed(featured);
    groups_thin(&sizes, ROW_LIMIT);
    if (sizes.count < featured->groups.count)
        sentence_add(&section.text, language, TR("The table has %zu of the %zu sizes, and the appendix has them all."),
                     sizes.count, featured->groups.count);
    size_tables_write(draft->document, featured, &sizes, &subject->tracks, slice_title(featured).text);
    free(sizes.items);
    for (Device device = DEVICE_CPU; device < DEVICE_COUNT; device++)
        chart_against_size(&draft->chapter, featured, MEASURE_TIME, device);
    chart_against_size(&draft->chapter, featured, MEASURE_THROUGHPUT, DEVICE_NONE); // unless it opened the study
    chart_against_size(&draft->chapter, featured, MEASURE_SPEEDUP, DEVICE_NONE);
    section_end(draft, section);
}
