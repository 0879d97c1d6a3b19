// What lies outside the main story: the other operations, types and modes, and the reference machine.
#include <math.h>

#include "core/ceiling.h"
#include "report/model/roofline_bound.h"
#include "report/sections/slice_tables.h"
#include "report/sections/study/parts.h"

// The other operations whose fastest variant, at their largest size, is near the ceiling of memory.
static void find_memory_bound(Draft *draft, Lines *text) {
    const Subject *subject = draft->kernels;
    const Language language = draft->language;
    const Device device = subject->lead->row->device;
    Lines ops = {0};
    double least = INFINITY;
    FOR_EACH (slice, &subject->slices) {
        const SizeGroup *group = slice->leads && slice->op != subject->whole->op ? slice_largest(slice, device) : NULL;
        const RooflineBound roof =
            group ? roofline_bound(&subject->machine, group_best(group, (PointFilter){device})) : (RooflineBound){0};
        if (!roof.binds || !roof.memory || roof.share > CEILING_MARGIN) continue;
        sentence_add(&ops, language, "`%s`", word_name(&op_words, slice->op));
        least = fmin(least, roof.share);
    }
    if (!ops.count) return;
    const String names = listed(ops, language);
    sentence_add(text, language,
                 TR("In %s there is little arithmetic for each byte, and at the largest sizes the fastest %s variants "
                    "use at least %s of the memory's bandwidth."),
                 names.text, device_name(device), percent_text(language, fmin(least, 1)).text);
    sentence_add(&draft->conclusions, language, TR("Memory binds %s, so faster arithmetic would not help there."),
                 names.text);
}

static void find_transfer_losses(const Subject *subject, Lines *text) {
    size_t compared = 0, won = 0;
    FOR_EACH (slice, &subject->slices) {
        const SizeGroup *group = overview_size(slice, OVERVIEW_WITH_RATE);
        const Timing gpu = point_end_to_end_time(overview_kernel(group)),
                     cpu = point_time(group_best(group, (PointFilter){DEVICE_CPU}));
        if (slice == subject->whole || isnan(gpu.ms) || isnan(cpu.ms)) continue;
        compared++;
        won += timing_compare(gpu, cpu) == TIME_FASTER;
    }
    if (compared > 1)
        sentence_add(text, subject->view.language,
                     TR("Once transfers count, the GPU beats the CPU in %zu of the %zu rows that have both."), won,
                     compared);
}

// The highest rate of the main operation on the tensor cores, if it is above the lead's.
static void find_tensor_peak(const Subject *subject, Lines *text) {
    const Language language = subject->view.language;
    const RowPoint *best = subject->lead;
    FOR_EACH (point, &subject->machine.shown)
        if (point->problem.op == subject->whole->op && !point->step->library && !point_bits_dropped(point) &&
            machine_ran_on_tensor_cores(&subject->machine, point) && point_rate(point) > point_rate(best))
            best = point;
    if (best != subject->lead)
        sentence_add(text, language, TR("In `%s`, %s reaches %s on the tensor cores at size %s."),
                     word_name(&type_words, best->problem.type), point_mention(best, language).text,
                     rate_text(language, problem_rate_kind(best->problem), point_rate(best)).text,
                     problem_size_text(best->problem).text);
}

void write_other_slices(Draft *draft) {
    const Subject *subject = draft->kernels;
    const Language language = draft->language;
    if (subject->slices.count < 2) return;
    bool other_ops = false;
    FOR_EACH (slice, &subject->slices) other_ops = other_ops || slice->op != subject->whole->op;
    Section section = section_begin(
        draft, 3, other_ops ? tr(language, "Other operations and types") : tr(language, "Other types and conditions"));
    Lines formulas = {0};
    FOR_EACH (slice, &subject->slices)
        if (slice->leads && slice->op != subject->whole->op)
            sentence_add(&formulas, language, "`%s` (%s)", word_name(&op_words, slice->op),
                         operation(slice->op)->formula);
    if (other_ops)
        sentence_add(&section.text, language, TR("The run also measured %s."), listed(formulas, language).text);
    find_memory_bound(draft, &section.text);
    find_transfer_losses(subject, &section.text);
    find_tensor_peak(subject, &section.text);
    document_table(draft->document,
                   machine_has_times(&subject->machine, DEVICE_GPU)
                       ? tr(language, "The fastest CPU variant and the fastest GPU kernel that is not a library, at "
                                      "the largest size that both ran. The last four columns are of that kernel.")
                       : tr(language, "The fastest variant of each."),
                   overview_table(&subject->slices, subject->whole, OVERVIEW_WITH_RATE));
    section_end(draft, section);
}

void write_reference(const Draft *draft, const Machine *reference) {
    const Language language = draft->language;
    const View view = view_default(language);
    Subject *subject = subject_of(reference, &view);
    if (subject->whole) {
        Section section = section_begin(draft, 2, tr(language, "A GPU for comparison"));
        sentence_add(
            &section.text, language,
            TR("This run has no GPU times, so these charts come from the %s. Every figure in them, the CPU's too, was "
               "measured there, and none is divided by a time from this machine."),
            reference->label.text);
        const Chapter chapter = {draft->document, stringf("%sreference-", draft->chapter.prefix.text), true};
        Slice on_device = subject_on_device(subject, subject->lead->row->device);
        chart_against_size(&chapter, &subject->featured, MEASURE_THROUGHPUT, DEVICE_NONE);
        chart_ladder(&chapter, &on_device, slice_group(&on_device, subject_ladder_size(subject)));
        slice_free(&on_device);
        section_end(draft, section);
    }
    subject_free(subject);
}
