// The variants of one device at one size: where the lead stands, and what each step gains.
#include "report/model/best_blocks.h"
#include "report/model/roofline_bound.h"
#include "report/sections/findings.h"
#include "report/sections/openacc.h"
#include "report/sections/study/parts.h"
#include "report/sections/study/reasons.h"
#include "report/sections/study/variant_notes.h"

static void add_count(Table *table, Language language, double value, int digits) {
    table_text(table, value >= 0 ? digits_text(language, value, digits).text : "");
}

static Table resources_table(const Slice *slice, const PointList *points) {
    const Language language = slice->view->language;
    Table table = {0};
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Variant"));
    TABLE_COLUMNS(&table, ALIGN_RIGHT, language, TR("Time"), TR("Share of\nceiling"), TR("Registers"),
                  TR("Shared,\nKiB"), TR("Occupancy"), TR("Global\nloads"), TR("Shared\nloads"), TR("Sector\nexcess"),
                  TR("Bank\nconflicts"));
    FOR_EACH (point, points) {
        const Row *row = (*point)->row;
        table_text(&table, point_brief_label(*point, language).text);
        table_text(&table, time_with_unit(language, (*point)->time.ms).text);
        table_text(&table, percent_text(language, roofline_bound(slice->machine, *point).share).text);
        table_text(&table, row->registers >= 0 ? stringf("%.0f", row->registers).text : "");
        add_count(&table, language, row->shared_bytes / 1024, 2);
        table_text(&table, row->occupancy_pct >= 0 ? stringf("%.0f%%", row->occupancy_pct).text : "");
        add_count(&table, language, row->global_loads_per_fma, 3);
        add_count(&table, language, row->shared_loads_per_fma, 3);
        add_count(&table, language, row->excess_sector_factor, 2);
        add_count(&table, language, row->bank_conflict_factor, 2);
    }
    return table;
}

// Follows a sentence that sets `own` against `rival`, if their blocks make that unfair.
static void find_best_blocks(const Slice *slice, const RowPoint *own, const RowPoint *rival, Lines *text) {
    const Language language = slice->view->language;
    const BestBlocks best = best_blocks_of(slice, own, rival);
    if (best.size)
        sentence_add(text, language, TR("With the best blocks, it is %s %s at size %s."),
                     speed_phrase(language, best.own->time, best.rival->time).text,
                     point_mention(best.rival, language).text, slice_size_text(slice, best.size).text);
}

// The largest of the small sizes at which a step is slower than the one before it, or NULL. Shapes that are not square
// have no order, and are passed over.
static const SizeGroup *last_small_loss(const Slice *slice, const RowPoint *before, const RowPoint *step) {
    const SizeGroup *last = NULL;
    FOR_EACH (group, &slice->groups) {
        if (!problem_is_square(group->problem)) continue;
        const Comparison comparison =
            timing_compare(point_time(group_timed(group, step)), point_time(group_timed(group, before)));
        if (comparison == TIME_FASTER) return last;
        if (comparison == TIME_SLOWER) last = group;
    }
    return NULL;
}

static void add_step(Lines *items, const Slice *slice, const RowPoint *before, const RowPoint *step) {
    const Language language = slice->view->language;
    const bool faster = timing_compare(step->time, before->time) == TIME_FASTER;
    const char *gain = faster ? variant_gain(step, language) : "";
    const String reasons = faster ? reasons_between(before, step, language) : (String){""};
    Lines text = {0};
    sentence_add(&text, language, *gain ? TR("%s is %s %s, because %s.") : TR("%s is %s %s."),
                 point_mention(step, language).text, speed_phrase(language, step->time, before->time).text,
                 point_mention(before, language).text, gain);
    if (*reasons.text) sentence_add(&text, language, TR("With this step, %s."), reasons.text);
    if (faster && step->row->occupancy_pct < before->row->occupancy_pct)
        sentence_add(&text, language, TR("It wins although occupancy falls from %.0f%% to %.0f%%."),
                     before->row->occupancy_pct, step->row->occupancy_pct);
    const SizeGroup *loss = faster ? last_small_loss(slice, before, step) : NULL;
    if (loss) sentence_add(&text, language, TR("Up to size %s it loses."), slice_size_text(slice, loss).text);
    find_best_blocks(slice, step, before, &text);
    lines_add_joined(items, text);
}

// Such as "12 times as fast as `naive` and 6% faster than `cublas`". Either rival may be NULL.
static String against(const RowPoint *lead, const RowPoint *first, const RowPoint *library, Language language) {
    Lines rivals = {0};
    const RowPoint *const others[] = {first, library};
    for (size_t i = 0; i < COUNT(others); i++)
        if (others[i] && others[i]->name != lead->name)
            APPEND(&rivals, new_string("%s %s", speed_phrase(language, lead->time, others[i]->time).text,
                                       point_mention(others[i], language).text));
    return listed_clauses(rivals, language);
}

// What the lead improves on: the slowest of the user's other kernels, or else the foot of the ladder, or NULL. Two
// kernels that each have a flaw are not steps of one ladder, and their order says nothing.
static const RowPoint *first_step(const Slice *slice, const SizeGroup *group, const PointList *points,
                                  const RowPoint *lead) {
    const RowPoint *slowest = NULL, *foot = NULL;
    FOR_EACH (point, points) {
        if (!foot && point_is_step(*point)) foot = *point;
        if (!point_is_user_kernel(*point) || *point == lead ||
            (has_flaw(slice, group, lead) && has_flaw(slice, group, *point)))
            continue;
        if (!slowest || (*point)->time.ms > slowest->time.ms) slowest = *point;
    }
    return slowest ? slowest : foot;
}

static void find_standing(Draft *draft, const SizeGroup *group, const PointList *points, Lines *text) {
    const Slice *slice = draft->kernels->whole;
    const Language language = draft->language;
    const RowPoint *lead = group_timed(group, draft->kernels->lead), *library = group_library(group, lead->row->device),
                   *first = first_step(slice, group, points, lead);
    const String rivals = against(lead, first, library, language);
    if (!*rivals.text) return;
    const bool alone = draft->viewed->view.end_to_end && lead->row->device == DEVICE_GPU;
    const String rate = stringf("%s%s", rate_text(language, slice_rate_kind(slice), point_rate(lead)).text,
                                alone ? tr(language, " without transfers") : "");
    const ShortText size = slice_size_text(slice, group);
    sentence_add(text, language, TR("At size %s, %s reaches %s, and is %s."), size.text,
                 point_mention(lead, language).text, rate.text, rivals.text);
    if (first) find_best_blocks(slice, lead, first, text);
    if (first && point_is_user_kernel(lead))
        find_reasons(first, lead, point_mention(first, language).text, point_mention(lead, language).text, language,
                     text);

    // In the summary this follows the headline, which has named the lead, a size and the baseline.
    const bool same_size = group == slice_fair_size(slice, lead), in_headline = same_size && !alone;
    const String news = against(lead, in_headline && group_is_baseline(group, first) ? NULL : first,
                                in_headline && group_is_baseline(group, library) ? NULL : library, language);
    Lines *summary = &draft->summary[TOPIC_LADDER];
    if (same_size)
        sentence_add(summary, language, *news.text ? TR("It reaches %s, and is %s.") : TR("It reaches %s."), rate.text,
                     news.text);
    else
        sentence_add(summary, language, TR("At size %s it reaches %s, and is %s."), size.text, rate.text, news.text);
    if (first) find_best_blocks(slice, lead, first, summary);
    if (*news.text && point_is_user_kernel(lead)) APPEND(&draft->conclusions, new_string("%s", text->items[0]));
}

static void find_largest_step(const PointList *steps, Language language, Lines *text) {
    const RowPoint *const *largest = steps->items + 1;
    for (const RowPoint *const *step = largest; step < steps->items + steps->count; step++)
        if (step[-1]->time.ms / step[0]->time.ms > largest[-1]->time.ms / largest[0]->time.ms) largest = step;
    const char *gain = variant_gain(*largest, language);
    sentence_add(text, language,
                 *gain ? TR("The largest step is from `%s` to `%s`, where %s.")
                       : TR("The largest step is from `%s` to `%s`."),
                 largest[-1]->name, largest[0]->name, gain);
}

// What the whole ladder gains. The gain of a better block is not counted as optimisation.
static void conclude_steps(Draft *draft, const PointList *steps) {
    const Slice *slice = draft->kernels->whole;
    const Language language = draft->language;
    const RowPoint *first = steps->items[0], *best = spread_of(steps).best;
    if (timing_compare(best->time, first->time) != TIME_FASTER) return;
    const BestBlocks fair = best_blocks_of(slice, best, first);
    Lines text = {0};
    if (fair.size)
        sentence_add(&text, language, TR("With the best blocks, optimisation makes %s %s %s at size %s."),
                     point_mention(fair.own, language).text,
                     speed_phrase(language, fair.own->time, fair.rival->time).text,
                     point_mention(fair.rival, language).text, slice_size_text(slice, fair.size).text);
    else
        sentence_add(&text, language, TR("On the same %s, optimisation alone makes %s %s %s."),
                     device_name(first->row->device), point_mention(best, language).text,
                     speed_phrase(language, best->time, first->time).text, point_mention(first, language).text);
    if (!fair.size && steps->count > 2) find_largest_step(steps, language, &text);
    lines_add_joined(&draft->conclusions, text);
}

static Lines discuss_steps(Draft *draft, const PointList *points) {
    PointList steps = {0};
    FOR_EACH (point, points)
        if (point_is_step(*point)) APPEND(&steps, *point);
    Lines items = {0};
    for (size_t i = 1; i < steps.count; i++)
        add_step(&items, draft->kernels->whole, steps.items[i - 1], steps.items[i]);
    if (steps.count > 1) conclude_steps(draft, &steps);
    free(steps.items);
    return items;
}

void write_ladder(Draft *draft) {
    const Subject *subject = draft->kernels;
    const Language language = draft->language;
    const Device device = subject->lead->row->device;
    const SizeGroup *group = subject_ladder_size(subject);
    Slice slice = subject_on_device(subject, device);
    PointList points = group_ladder(slice_group(&slice, group));
    user_kernels_first(&points);
    Section section = section_begin(draft, 3, trf(language, "The %s variants compared", device_name(device)).text);
    find_standing(draft, group, &points, &section.text);
    find_trades(&subject->featured, &section.text);
    openacc_find(&subject->featured, &section.text);
    if (points.count > 1) {
        document_list(draft->document, discuss_steps(draft, &points));
        chart_ladder(&draft->chapter, &slice, slice_group(&slice, group));
        String caption = trf(language, "%s: the variants at size %s.", slice_title(&slice).text,
                             slice_size_text(&slice, group).text);
        bool counted = false;
        FOR_EACH (point, &points) counted = counted || has_traffic_counts(*point);
        if (!counted && device == DEVICE_GPU && !point_is_user_kernel(subject->lead))
            sentence_add(&section.text, language,
                         TR("This run did not count memory traffic; `gemmlab explain --variant %s` does."),
                         points.items[0]->name);
        if (counted)
            string_join(&caption, " ",
                        tr(language, "Sector excess and bank conflicts are factors over the ideal, which is 1."));
        if (counted && operation(slice.op)->flops_per_term > 1)
            string_join(&caption, " ", tr(language, "Loads are for each multiply-add."));
        document_table(draft->document, caption.text, resources_table(&slice, &points));
    }
    section_end(draft, section);
    free(points.items);
    slice_free(&slice);
}
