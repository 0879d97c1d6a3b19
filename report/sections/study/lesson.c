// What an operation's ladder teaches, and for a sum, what the order of its additions did to the error.
#include "report/sections/study/parts.h"

// Errors that differ by less than this may do so by chance.
static const double NOTABLE_RATIO = 4;

static void find_order_errors(Draft *draft, const SizeGroup *group, const PointList *points, Lines *text) {
    const Language language = draft->language;
    const RowPoint *worst = NULL, *best = NULL;
    FOR_EACH (point, points) {
        if (!point_is_step(*point) || !((*point)->row->error >= 0)) continue;
        if (!worst || (*point)->row->error > worst->row->error) worst = *point;
        if (!best || (*point)->row->error < best->row->error) best = *point;
    }
    if (!worst || worst->row->error <= NOTABLE_RATIO * best->row->error) return;
    const size_t before = text->count;
    sentence_add(text, language,
                 TR("The order of the additions shows in the error: at size %s it is %s for `%s`, and %s for `%s`."),
                 slice_size_text(draft->kernels->whole, group).text, digits_text(language, worst->row->error, 2).text,
                 worst->name, digits_text(language, best->row->error, 2).text, best->name);
    lines_copy_last(&draft->conclusions, text, before);
}

void write_lesson(Draft *draft) {
    const Subject *subject = draft->kernels;
    const Op op = subject->whole->op;
    if (!operation(op)->lesson || subject->lead->row->device != DEVICE_GPU) return;
    const SizeGroup *group = subject_ladder_size(subject);
    Slice slice = subject_on_device(subject, DEVICE_GPU);
    PointList points = group_ladder(slice_group(&slice, group));
    Section section = section_begin(draft, 3, tr(draft->language, "What decides the speed"));
    sentence_add(&section.text, draft->language, "%s", tr(draft->language, operation(op)->lesson));
    if (operation_is_reduction(op)) find_order_errors(draft, group, &points, &section.text);
    section_end(draft, section);
    free(points.items);
    slice_free(&slice);
}
