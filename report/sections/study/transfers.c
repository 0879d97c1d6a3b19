// What transfers cost, and where the time goes.
#include <math.h>

#include "report/model/roofline_bound.h"
#include "report/sections/findings.h"
#include "report/sections/study/parts.h"

// Each stage has a median of its own, so their sum is near the end-to-end time and not equal to it.
static double sum_of_stages(const Row *row) {
    return row->alloc_ms + row->upload_ms + row->median_ms + row->download_ms;
}

bool teaches_transfers(const Draft *draft) {
    const Subject *subject = draft->kernels;
    return operation(subject->whole->op)->teaches_transfers && subject->lead->row->device == DEVICE_GPU &&
           !isnan(point_end_to_end_time(subject->lead).ms);
}

void draw_transfers(const Draft *draft) {
    const Slice *slice = draft->kernels->whole;
    const RowPoint *only = slice_only_track(slice, DEVICE_CPU);
    chart_transfers(&draft->chapter, slice, draft->kernels->lead,
                    only ? point_label(only, draft->language).text : tr(draft->language, "best on the CPU"));
}

void write_transfers(Draft *draft) {
    const Subject *subject = draft->kernels;
    const Slice *slice = subject->whole;
    const Language language = draft->language;
    const RowPoint *lead = subject->lead;
    const SizeGroup *group = subject_largest(subject, lead);
    const RowPoint *point = group_timed(group, lead);
    const Timing alone = point->time, whole = point_end_to_end_time(point);
    if (lead->row->device != DEVICE_GPU || isnan(whole.ms)) return;
    Section section = section_begin(draft, 3, tr(language, "What transfers cost"));
    sentence_add(&section.text, language,
                 TR("The inputs must be copied to the GPU, and the result back. At size %s this takes the time of %s "
                    "from %s to %s."),
                 slice_size_text(slice, group).text, point_mention(lead, language).text,
                 time_with_unit(language, alone.ms).text, time_with_unit(language, whole.ms).text);
    const SizeGroup *fair = slice_fair_size(slice, lead);
    if (fair->baseline && fair->baseline->row->device == DEVICE_CPU)
        sentence_add(&section.text, language, TR("With transfers it is %s %s at size %s."),
                     speed_phrase(language, point_end_to_end_time(group_timed(fair, lead)), fair->baseline->time).text,
                     point_mention(fair->baseline, language).text, slice_size_text(slice, fair).text);
    const size_t before = section.text.count;
    find_crossover(slice, lead, RIVAL_BEST_CPU, &section.text);
    lines_copy_last(&draft->summary[teaches_transfers(draft) ? TOPIC_LESSON : TOPIC_TRANSFERS], &section.text, before);
    const double share = alone.ms / (isnan(sum_of_stages(point->row)) ? whole.ms : sum_of_stages(point->row));
    Lines conclusion = {0};
    sentence_add(
        &conclusion, language,
        share < 0.5 ? TR("At size %s the kernel is only %s of the time with transfers, so data should stay on the GPU "
                         "for as long as they can.")
                    : TR("At size %s the kernel is %s of the time with transfers, so a faster kernel would still pay."),
        slice_size_text(slice, group).text, percent_text(language, share).text);
    lines_copy_last(&conclusion, &section.text, before);
    lines_add_joined(&draft->conclusions, conclusion);
    draw_transfers(draft);
    section_end(draft, section);
}

static void find_stages(const Slice *slice, const SizeGroup *group, const RowPoint *point, Lines *text) {
    const Language language = slice->view->language;
    const Row *row = point->row;
    const double sum = sum_of_stages(row);
    if (isnan(sum)) return;
    sentence_add(
        text, language,
        TR("For %s at size %s, allocation takes %s of the time, the upload %s, the kernel %s and the download %s."),
        point_mention(point, language).text, slice_size_text(slice, group).text,
        percent_text(language, row->alloc_ms / sum).text, percent_text(language, row->upload_ms / sum).text,
        percent_text(language, row->median_ms / sum).text, percent_text(language, row->download_ms / sum).text);
    const double pinned = machine_probe(slice->machine, PROBE_UPLOAD, MEMORY_PINNED),
                 pageable = machine_probe(slice->machine, PROBE_UPLOAD, MEMORY_PAGEABLE);
    if (row->memory == MEMORY_PAGEABLE && pinned > 1.2 * pageable && row->median_ms < 0.8 * sum)
        sentence_add(
            text, language,
            TR("Pinned host memory would shorten the transfers: it uploads at %s here, and pageable memory at %s."),
            rate_text(language, RATE_BYTES, pinned).text, rate_text(language, RATE_BYTES, pageable).text);
}

void write_stages(Draft *draft) {
    const Subject *subject = draft->kernels;
    const Language language = draft->language;
    const SizeGroup *group = subject_ladder_size(subject), *largest = subject_largest(subject, subject->lead);
    const RowPoint *point = group_timed(largest, subject->lead);
    Section section = section_begin(draft, 3,
                                    point->row->device == DEVICE_GPU ? tr(language, "Where the time goes")
                                                                     : tr(language, "How near the ceiling"));
    find_stages(subject->whole, group, group_timed(group, subject->lead), &section.text);
    // A user's GPU kernel has had its ceiling discussed already.
    Lines bound = {0};
    find_bound(subject->whole, largest, point, &bound);
    if (!point_is_user_kernel(point) || point->row->device != DEVICE_GPU) lines_copy_last(&section.text, &bound, 0);
    const bool binds = roofline_bound(&subject->machine, point).binds;
    lines_copy_last(binds ? &draft->conclusions : &draft->summary[TOPIC_BOUND], &bound, 0);
    lines_free(&bound);
    // One bar would only repeat the sentence.
    if (!slice_only_track(&subject->featured, DEVICE_GPU)) chart_end_to_end(&draft->chapter, &subject->featured);
    section_end(draft, section);
}
