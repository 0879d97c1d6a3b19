// Several machines, side by side.
#include "report/sections/fleet_tables.h"
#include "report/sections/lead.h"
#include "report/sections/outliers.h"
#include "report/sections/study/parts.h"

enum { ROW_LIMIT = 12, OUTLIER_LIMIT = 5, CHART_LIMIT = 2 };

// The GPUs, if any two can be ranked.
static Device main_device(const Rankings *rankings) {
    return lead_of(rankings, DEVICE_GPU).ranking ? DEVICE_GPU : DEVICE_CPU;
}

static void find_outliers(const Rankings *rankings, size_t limit, Lines *lines) {
    Lines outliers = outliers_of(rankings);
    if (outliers.count == 1) limit = 1;
    for (size_t i = 0; i < outliers.count && i < limit; i++) APPEND(lines, new_string("%s", outliers.items[i]));
    if (outliers.count > limit)
        lines_add(lines, rankings->fleet->view.language, TR("Machines behind others with the same GPU: %zu in all."),
                  outliers.count);
    lines_free(&outliers);
}

void write_comparison_summary(Draft *draft, const Rankings *rankings) {
    const Lead lead = lead_of(rankings, main_device(rankings));
    Lines *text = &draft->summary[TOPIC_HEADLINE], explanation = {0};
    if (!lead.ranking) {
        sentence_add(text, draft->language,
                     TR("These machines share no measured point, so they cannot be ranked. The appendix has the "
                        "results of each."));
        return;
    }
    lead_state(lead, text);
    lead_explain(lead, &explanation);
    if (explanation.count) APPEND(text, new_string("%s", explanation.items[0]));
    lines_free(&explanation);
    find_outliers(rankings, 0, text);
    lead_reconcile(lead, text);
    if (lead.ranking->device == DEVICE_GPU) lead_state(lead_of(rankings, DEVICE_CPU), text);
    chart_machine_bars(&draft->chapter, rankings, lead.ranking);
}

// The times of the leader's featured variants on each machine, at one size.
static void write_variants(const Draft *draft, const Rankings *rankings, Lead lead) {
    const Language language = draft->language;
    const Device device = lead.ranking->device;
    Subject *subject = subject_of(lead.leader->machine, &rankings->fleet->view);
    Slice slice = subject_on_device(subject, device);
    if (slice.groups.count) {
        const SizeGroup *group = slice_focus(&slice, device);
        PointList points = group_ladder(group);
        user_kernels_first(&points);
        Table table = {0};
        table_column(&table, ALIGN_LEFT, "%s", tr(language, "Machine"));
        FOR_EACH (point, &points)
            table_column(&table, ALIGN_RIGHT, "%s", shortened(point_brief_label(*point, language).text, 24).text);
        const MachineList order = ranked_machines(rankings, device, ROW_LIMIT);
        for (size_t i = 0; i < order.count; i++) {
            table_text(&table, order.items[i]->label.text);
            FOR_EACH (point, &points)
                table_text(&table,
                           time_with_unit(language, point_ms(points_find(&order.items[i]->shown, *point))).text);
        }
        document_table(draft->document,
                       trf(language, "%s: the time of each variant at size %s.", slice_title(&slice).text,
                           slice_size_text(&slice, group).text)
                           .text,
                       table);
        free(order.items);
        free(points.items);
    }
    slice_free(&slice);
    subject_free(subject);
}

static void write_device(Draft *draft, const Rankings *rankings, Device device) {
    const Language language = draft->language;
    const Lead lead = lead_of(rankings, device);
    Section section = section_begin(draft, 2, trf(language, "The %ss compared", device_name(device)).text);
    Lines conclusion = {0};
    if (lead.ranking && lead.leader[1].place == 1)
        sentence_add(&conclusion, language, TR("The first place among the %ss is shared."), device_name(device));
    else if (lead.ranking)
        sentence_add(&conclusion, language, TR("%s has the fastest %s."), lead.leader->machine->label.text,
                     device_name(device));
    if (device != main_device(rankings)) lead_state(lead, &section.text);
    const size_t verdict = section.text.count;
    lead_explain(lead, &section.text);
    // The conclusion says where the lead lies, if it lies anywhere in particular, and otherwise why it is there.
    for (size_t i = verdict + (section.text.count > verdict + 1); i < section.text.count; i++)
        APPEND(&conclusion, new_string("%s", section.text.items[i]));
    lines_add_joined(&draft->conclusions, conclusion);
    lead_reconcile(lead, &section.text);
    if (lead.ranking && lead.ranking->standings.count > ROW_LIMIT)
        sentence_add(&section.text, language, TR("The tables have %d of the machines, and the appendix has them all."),
                     ROW_LIMIT);
    fleet_tables_write(draft->document, rankings, device, ROW_LIMIT);
    if (lead.ranking && device == main_device(rankings)) {
        write_variants(draft, rankings, lead);
        size_t drawn = 0;
        for (Op op = OP_GEMM; op < OP_COUNT && drawn < CHART_LIMIT; op++)
            if (rankings->of[device][op].standings.count > 1)
                drawn += chart_machine_lines(&draft->chapter, rankings, &rankings->of[device][op]);
    }
    section_end(draft, section);
}

static void explain_rankings(const Rankings *rankings, Lines *text) {
    const Language language = rankings->fleet->view.language;
    for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) {
        const Ranking *score = &rankings->of[device][OP_NONE];
        if (score->standings.count < 2) continue;
        Lines variants = {0};
        StringSet named = {0};
        for (Op op = OP_GEMM; op < OP_COUNT; op++) {
            const RowPoint *point = score_point(score->standings.items[0].machine, device, op, rankings->mode);
            if (point && !string_set_has(&named, point->name))
                sentence_add(&variants, language, "`%s`", string_set_add(&named, point->name));
        }
        string_set_free(&named);
        sentence_add(text, language,
                     TR("The %s score is the geometric mean of the throughputs of %zu operations in `f32`, taken "
                        "from %s."),
                     device_name(device), score->shared, listed(variants, language).text);
    }
    sentence_add(text, language,
                 TR("Within an operation, machines are ranked by the geometric mean over all the points that they "
                    "share, and those whose intervals overlap share a place."));
}

void write_comparison(Draft *draft, const Rankings *rankings) {
    const Language language = draft->language;
    const Fleet *fleet = rankings->fleet;
    Lines text = {0}, names = {0};
    for (size_t i = 0; i < fleet->machines.count && fleet->machines.count <= ROW_LIMIT; i++)
        APPEND(&names, new_string("%s", fleet->machines.items[i].label.text));
    if (names.count) sentence_add(&text, language, TR("The machines are %s."), listed(names, language).text);
    explain_rankings(rankings, &text);
    document_sentences(draft->document, text);
    for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) write_device(draft, rankings, device);
    const Section section = section_begin(draft, 2, tr(language, "Machines that fall behind"));
    Lines outliers = {0};
    find_outliers(rankings, OUTLIER_LIMIT, &outliers);
    if (outliers.count)
        sentence_add(&draft->conclusions, language,
                     TR("Some machines are slower than others with the same GPU, and are worth a check."));
    document_list(draft->document, outliers);
    section_end(draft, section);
}
