#include "report/sections/findings.h"

#include <math.h>

#include "core/reason.h"
#include "report/model/crossover.h"
#include "report/model/roofline_bound.h"
#include "report/sections/openacc.h"

static ShortText size_of(const SizeGroup *c) { return shape_text(c->problem.shape); }

static void find_fastest(const Slice *slice, Lines *lines) {
    const Language language = slice->view->language;
    const SizeGroup *c = slice_focus(slice, DEVICE_NONE);
    const RowPoint *best = group_best(c, (PointFilter){0});
    if (!best) return;
    const RowPoint *second = group_best(c, (PointFilter){.other_than = best->name});
    const RowPoint *baseline = group_yardstick(c, slice->view->baseline);
    String figures = trf(language, "%s ms", number_text(language, best->time.ms).text);
    string_join(&figures, "; ",
                stringf("%s %s", number_text(language, point_gflops(best, best->time.ms)).text,
                        rate_unit(language, slice->type))
                    .text);
    if (baseline && baseline->name != best->name)
        string_join(&figures, "; ",
                    trf(language, "speed-up over %s: %s", baseline->name,
                        times_text(language, baseline->time.ms / best->time.ms).text)
                        .text);
    if (!second)
        lines_add(lines, language, TR("At size %s, %s takes %s."), size_of(c).text, point_label(best, language).text,
                  figures.text);
    else if (timing_compare(best->time, second->time) == TIME_SAME)
        lines_add(lines, language, TR("At size %s, %s and %s tie for first place: %s."), size_of(c).text,
                  point_label(best, language).text, point_label(second, language).text, figures.text);
    else
        lines_add(lines, language, TR("At size %s the fastest is %s: %s."), size_of(c).text,
                  point_label(best, language).text, figures.text);
}

static void find_crossover(Crossover crossover, const char *rival, Language language, Lines *lines) {
    if (!crossover.compared) return;
    const ShortText first = size_of(crossover.first), last = size_of(crossover.last);
    const String range =
        crossover.compared == 1 ? stringf("%s", first.text) : stringf("%s – %s", first.text, last.text);
    String text;
    if (crossover.wins == crossover.compared)
        text = trf(language, "the GPU beats %s at every size compared (%s)", rival, range.text);
    else if (crossover.from)
        text = trf(language, "the GPU beats %s from size %s on (sizes compared: %s)", rival,
                   size_of(crossover.from).text, range.text);
    else if (crossover.wins)
        text = trf(language, "the GPU beats %s at %zu of %zu sizes, but not at the largest (%s)", rival, crossover.wins,
                   crossover.compared, last.text);
    else
        text = trf(language, "the GPU never beats %s (sizes compared: %s)", rival, range.text);
    if (crossover.ties) string_join(&text, "; ", trf(language, "sizes at which they tie: %zu", crossover.ties).text);
    if (crossover.inexact)
        string_join(&text, "; ",
                    trf(language, "this rests on %s, which is less exact than the CPU",
                        point_name(crossover.inexact, language).text)
                        .text);
    lines_add(lines, language, TR("Once transfers count, %s."), text.text);
}

static void find_best_block(const Slice *slice, const SizeGroup *c, const PointList *blocks, Lines *lines) {
    const Language language = slice->view->language;
    const RowPoint *best = group_best(c, (PointFilter){.name = blocks->items[0]->name}), *second = NULL, *worst = best;
    for (size_t i = 0; i < blocks->count; i++) {
        const RowPoint *point = blocks->items[i];
        if (point != best && (!second || point->time.ms < second->time.ms)) second = point;
        if (point->time.ms > worst->time.ms) worst = point;
    }
    if (!second) return;
    String text = timing_compare(best->time, second->time) == TIME_SAME
                      ? trf(language, "%s and %s tie for the best block", best->row->block, second->row->block)
                      : trf(language, "the best block is %s; the next, %s, takes %s longer", best->row->block,
                            second->row->block, percent_text(language, second->time.ms / best->time.ms - 1).text);
    if (worst != second && timing_compare(best->time, worst->time) != TIME_SAME)
        string_join(&text, "; ",
                    trf(language, "the worst, %s, takes %s as long", worst->row->block,
                        times_text(language, worst->time.ms / best->time.ms).text)
                        .text);
    lines_add(lines, language, TR("For %s at size %s, %s."), best->name, size_of(c).text, text.text);
}

static void find_scaling(const Slice *slice, const SizeGroup *c, const PointList *counts, Lines *lines) {
    const Language language = slice->view->language;
    const RowPoint *fewest = counts->items[0], *most = fewest;
    for (size_t i = 0; i < counts->count; i++) {
        if (counts->items[i]->row->threads < fewest->row->threads) fewest = counts->items[i];
        if (counts->items[i]->row->threads > most->row->threads) most = counts->items[i];
    }
    const double gain = fewest->time.ms / most->time.ms, ideal = most->row->threads / fewest->row->threads;
    if (fewest == most) return;
    if (timing_compare(most->time, fewest->time) == TIME_SAME)
        lines_add(lines, language, TR("For %s at size %s, thread counts of %.0f and %.0f tie."), most->name,
                  size_of(c).text, fewest->row->threads, most->row->threads);
    else
        lines_add(lines, language,
                  TR("For %s at size %s, raising the threads from %.0f to %.0f gives a speed-up of %s, which is %s of "
                     "the ideal."),
                  most->name, size_of(c).text, fewest->row->threads, most->row->threads,
                  times_text(language, gain).text, percent_text(language, gain / ideal).text);
}

static void find_settings(const Slice *slice, Lines *lines) {
    const PointList variants = slice_variants(slice);
    for (size_t i = 0; i < variants.count; i++) {
        const RowPoint *variant = variants.items[i];
        const SizeGroup *c = slice_widest_sweep(slice, variant->name);
        if (!c) continue;
        const PointList settings = group_settings(c, variant->name);
        if (variant->block.x) find_best_block(slice, c, &settings, lines);
        if (!variant->block.x && slice_is_usual(slice)) find_scaling(slice, c, &settings, lines);
        free(settings.items);
    }
    free(variants.items);
}

static void find_library_share(const Slice *slice, Device device, const char *variant, const char *library,
                               Lines *lines) {
    const Language language = slice->view->language;
    for (size_t i = slice->groups.count; i-- > 0;) {
        const SizeGroup *c = &slice->groups.items[i];
        const RowPoint *own = group_best(c, (PointFilter){device, .no_libraries = true}),
                       *theirs = group_yardstick(c, variant);
        if (!own || !theirs) continue;
        if (timing_compare(own->time, theirs->time) == TIME_SAME)
            lines_add(lines, language, TR("At size %s, %s ties with %s."), size_of(c).text,
                      point_label(own, language).text, library);
        else
            lines_add(lines, language, TR("At size %s, %s runs at %s of the speed of %s."), size_of(c).text,
                      point_label(own, language).text, percent_text(language, theirs->time.ms / own->time.ms).text,
                      library);
        return;
    }
}

// What a variant that drops bits gains and loses, against the fastest exact one at the largest size that both ran.
static void find_trade(const Slice *slice, const char *name, Lines *lines) {
    const Language language = slice->view->language;
    for (size_t i = slice->groups.count; i-- > 0;) {
        const SizeGroup *c = &slice->groups.items[i];
        const RowPoint *own = group_best(c, (PointFilter){.name = name}), *exact = group_best(c, (PointFilter){0});
        if (!own || !exact || point_bits_dropped(own) <= point_bits_dropped(exact)) continue;
        String text = trf(language, "At size %s it runs at %s the speed of %s", size_of(c).text,
                          times_text(language, exact->time.ms / own->time.ms).text, point_label(exact, language).text);
        if (own->row->error >= 0 && exact->row->error >= 0)
            string_join(&text, ", ",
                        trf(language, "with a relative error of %s against %s",
                            number_text(language, own->row->error).text, number_text(language, exact->row->error).text)
                            .text);
        if (own->row->error <= exact->row->error)
            string_join(&text, ". ",
                        tr(language, "A lower error in long sums does not bring the dropped bits back: they show in "
                                     "short sums, and in a product with the identity matrix"));
        lines_add(lines, language,
                  TR("%s keeps %.0f of the %d bits of each number, so it is not ranked with the rest. %s."), name,
                  own->row->precision_bits, type_precision(slice->type), text.text);
        return;
    }
}

static void find_trades(const Slice *slice, Lines *lines) {
    const PointList variants = slice_variants(slice);
    for (size_t i = 0; i < variants.count; i++) find_trade(slice, variants.items[i]->name, lines);
    free(variants.items);
}

static void find_bound(const Slice *slice, Device device, Lines *lines) {
    const Language language = slice->view->language;
    const SizeGroup *c = slice_largest(slice, device);
    if (!c) return;
    const RowPoint *best = group_best(c, (PointFilter){device});
    const RooflineBound roof = roofline_bound(slice->machine, best);
    if (isnan(roof.share)) return;
    const bool memory = roof.intensity < roof.ridge;
    // Only the run knew the size of the cache, and it flagged whatever that cannot explain.
    const bool unexplained = !memory || (flags_parse(best->row->flags) & SET(FLAG_ABOVE_CEILING));
    if (roof.share > 1.05 && !unexplained) {
        lines_add(lines, language,
                  TR("On the %s at size %s, the data stay in cache, so the ceiling of main memory does not bind %s."),
                  device_name(device), size_of(c).text, point_label(best, language).text);
        return;
    }
    const char *remark = roof.share <= 1.05 ? "" : TR(", so either the ceiling or the time is in doubt");
    lines_add(lines, language,
              TR("On the %s at size %s, %s binds: the problem has %s operations per byte, and the two ceilings meet at "
                 "%s. The kernel of %s reaches %s of that ceiling%s."),
              device_name(device), size_of(c).text, memory ? tr(language, "memory") : tr(language, "arithmetic"),
              number_text(language, roof.intensity).text, number_text(language, roof.ridge).text,
              point_label(best, language).text, percent_text(language, roof.share).text, tr(language, remark));
}

Lines findings_of(const Slice *slice) {
    const Language language = slice->view->language;
    Lines lines = {0};
    find_fastest(slice, &lines);
    find_crossover(crossover_of(slice, slice->view->baseline), slice->view->baseline, language, &lines);
    find_crossover(crossover_of(slice, NULL), tr(language, "the best CPU variant"), language, &lines);
    find_library_share(slice, DEVICE_GPU, "cublas", "cuBLAS", &lines);
    find_trades(slice, &lines);
    openacc_find(slice, &lines);
    find_bound(slice, DEVICE_GPU, &lines);
    if (slice_is_usual(slice)) { // the CPU's points are the same in every mode
        find_library_share(slice, DEVICE_CPU, "openblas", "OpenBLAS", &lines);
        find_bound(slice, DEVICE_CPU, &lines);
    }
    find_settings(slice, &lines);
    return lines;
}
