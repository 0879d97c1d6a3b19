#include "report/sections/findings.h"

#include <math.h>

#include "core/ceiling.h"
#include "core/reason.h"
#include "report/model/cliff.h"
#include "report/model/roofline_bound.h"
#include "report/sections/openacc.h"

static void find_fastest(const Slice *slice, Lines *lines) {
    const Language language = slice->view->language;
    const SizeGroup *group = slice_fair_size(slice, NULL);
    const RowPoint *best = group_best(group, (PointFilter){0});
    if (!best) return;
    const RowPoint *second = group_best(group, (PointFilter){.other_than = best->name});
    const ShortText size = slice_size_text(slice, group);
    const String name = point_mention(best, language);
    String figures = stringf("%s; %s", time_with_unit(language, best->time.ms).text,
                             rate_text(language, slice_rate_kind(slice), point_rate(best)).text);
    if (group->baseline && !group_is_baseline(group, best))
        string_join(&figures, "; ",
                    trf(language, "speed-up over %s: %s", slice_baseline_label(slice).text,
                        speedup_text(language, best->time, group->baseline->time).text)
                        .text);
    if (!second)
        sentence_add(lines, language, TR("At size %s, %s takes %s."), size.text, name.text, figures.text);
    else if (timing_compare(best->time, second->time) == TIME_SAME)
        sentence_add(lines, language, TR("At size %s, %s and %s tie for first place: %s."), size.text, name.text,
                     point_mention(second, language).text, figures.text);
    else
        sentence_add(lines, language, TR("At size %s the fastest is %s: %s."), size.text, name.text, figures.text);
}

void find_crossover(const Slice *slice, const RowPoint *track, Rival rival, Lines *lines) {
    const Language language = slice->view->language;
    const Crossover crossover = crossover_of(slice, track, rival);
    if (!crossover.compared) return;
    const String own = track ? point_mention(track, language) : stringf("%s", tr(language, "the GPU"));
    const RowPoint *named = rival == RIVAL_BASELINE ? slice->baseline : slice_only_track(slice, DEVICE_CPU);
    const String other = named ? point_mention(named, language) : stringf("%s", tr(language, "the best CPU variant"));
    const ShortText last = slice_size_text(slice, crossover.last);
    String text;
    if (crossover.compared == 1)
        text = stringf(crossover.wins ? tr(language, "%s beats %s at size %s")
                                      : tr(language, "%s does not beat %s at size %s"),
                       own.text, other.text, last.text);
    else if (crossover.wins == crossover.compared)
        text = trf(language, "%s still beats %s at every size from %s to %s", own.text, other.text,
                   slice_size_text(slice, crossover.first).text, last.text);
    else if (crossover.from)
        text = trf(language, "%s beats %s only from size %s on", own.text, other.text,
                   slice_size_text(slice, crossover.from).text);
    else if (crossover.wins)
        text = trf(language, "%s beats %s at %zu of %zu sizes, but not at the largest (%s)", own.text, other.text,
                   crossover.wins, crossover.compared, last.text);
    else
        text = trf(language, "%s does not beat %s at any size up to %s", own.text, other.text, last.text);
    if (crossover.inexact)
        string_join(&text, "; ",
                    trf(language, "this rests on %s, which is less exact than the CPU",
                        point_name(crossover.inexact, language).text)
                        .text);
    sentence_add(lines, language, TR("Once transfers count, %s."), text.text);
}

Spread spread_of(const PointList *points) {
    Spread spread = {0};
    FOR_EACH (point, points) {
        if (!spread.best || (*point)->time.ms < spread.best->time.ms) spread.best = *point;
        if (!spread.worst || (*point)->time.ms > spread.worst->time.ms) spread.worst = *point;
    }
    FOR_EACH (point, points)
        if (*point != spread.best && (!spread.second || (*point)->time.ms < spread.second->time.ms))
            spread.second = *point;
    return spread;
}

void find_best_block(const Slice *slice, const SizeGroup *group, const PointList *blocks, Lines *lines) {
    const Language language = slice->view->language;
    const Spread spread = spread_of(blocks);
    const RowPoint *best = spread.best, *worst = spread.worst;
    if (!best || !worst || !spread.second) return;
    const ShortText size = slice_size_text(slice, group);
    if (timing_compare(best->time, worst->time) == TIME_SAME) {
        sentence_add(lines, language, TR("For `%s` at size %s, the block makes no difference that could be measured."),
                     best->name, size.text);
        return;
    }
    if (blocks->count == 2) {
        sentence_add(lines, language, TR("For `%s` at size %s, the block %s is %s %s."), best->name, size.text,
                     best->row->block, speed_phrase(language, best->time, worst->time).text, worst->row->block);
        return;
    }
    String block = stringf("%s", best->row->block);
    if (timing_compare(best->time, spread.second->time) == TIME_SAME)
        block = trf(language, "%s (tied with %s)", best->row->block, spread.second->row->block);
    sentence_add(lines, language, TR("For `%s` at size %s the best block is %s, which is %s the worst, %s."),
                 best->name, size.text, block.text, speed_phrase(language, best->time, worst->time).text,
                 worst->row->block);
}

void find_scaling(const Slice *slice, const SizeGroup *group, const PointList *counts, Lines *lines) {
    const Language language = slice->view->language;
    const RowPoint *fewest = counts->items[0], *most = fewest;
    for (size_t i = 0; i < counts->count; i++) {
        if (counts->items[i]->row->threads < fewest->row->threads) fewest = counts->items[i];
        if (counts->items[i]->row->threads > most->row->threads) most = counts->items[i];
    }
    const double gain = fewest->time.ms / most->time.ms, ideal = most->row->threads / fewest->row->threads;
    if (fewest == most) return;
    if (timing_compare(most->time, fewest->time) == TIME_SAME)
        sentence_add(lines, language, TR("For `%s` at size %s, thread counts of %.0f and %.0f tie."), most->name,
                     slice_size_text(slice, group).text, fewest->row->threads, most->row->threads);
    else
        sentence_add(
            lines, language,
            TR("For `%s` at size %s, raising the threads from %.0f to %.0f gives a speed-up of %s, which is %s of "
               "the ideal."),
            most->name, slice_size_text(slice, group).text, fewest->row->threads, most->row->threads,
            speedup_text(language, most->time, fewest->time).text, percent_text(language, gain / ideal).text);
}

static void find_settings(const Slice *slice, Lines *lines) {
    const PointList variants = slice_variants(slice);
    for (size_t i = 0; i < variants.count; i++) {
        const RowPoint *variant = variants.items[i];
        const SizeGroup *group = slice_widest_sweep(slice, variant->name);
        if (!group) continue;
        const PointList settings = group_settings(group, variant->name);
        if (variant->block.x) find_best_block(slice, group, &settings, lines);
        if (!variant->block.x && slice_is_usual(slice)) find_scaling(slice, group, &settings, lines);
        free(settings.items);
    }
    free(variants.items);
}

static void find_library_share(const Slice *slice, Device device, Lines *lines) {
    const Language language = slice->view->language;
    for (size_t i = slice->groups.count; i-- > 0;) {
        const SizeGroup *group = &slice->groups.items[i];
        const RowPoint *own = group_best(group, (PointFilter){device, .no_libraries = true}),
                       *library = group_library(group, device);
        if (!own || !library) continue;
        sentence_add(lines, language, TR("At size %s, %s is %s %s."), slice_size_text(slice, group).text,
                     point_mention(own, language).text, speed_phrase(language, own->time, library->time).text,
                     point_mention(library, language).text);
        return;
    }
}

// What a variant that drops bits gains and loses, against the fastest exact one at the largest size that both ran.
static void find_trade(const Slice *slice, const char *name, Lines *lines) {
    const Language language = slice->view->language;
    for (size_t i = slice->groups.count; i-- > 0;) {
        const SizeGroup *group = &slice->groups.items[i];
        const RowPoint *own = group_best(group, (PointFilter){.name = name}),
                       *exact = group_best(group, (PointFilter){0});
        if (!own || !exact || point_bits_dropped(own) <= point_bits_dropped(exact)) continue;
        String text = trf(language, "At size %s it is %s %s", slice_size_text(slice, group).text,
                          speed_phrase(language, own->time, exact->time).text, point_mention(exact, language).text);
        if (own->row->error >= 0 && exact->row->error >= 0)
            string_join(&text, ", ",
                        trf(language, "with a relative error of %s against %s",
                            digits_text(language, own->row->error, 2).text,
                            digits_text(language, exact->row->error, 2).text)
                            .text);
        if (own->row->error <= exact->row->error)
            string_join(&text, ". ",
                        tr(language, "A lower error in long sums does not bring the dropped bits back: they show in "
                                     "short sums, and in a product with the identity matrix"));
        sentence_add(lines, language,
                     TR("`%s` keeps %.0f of the %d bits of each number, so it is not ranked with the rest. %s."), name,
                     own->row->precision_bits, type_precision(slice->type), text.text);
        return;
    }
}

void find_trades(const Slice *slice, Lines *lines) {
    const PointList variants = slice_variants(slice);
    for (size_t i = 0; i < variants.count; i++) find_trade(slice, variants.items[i]->name, lines);
    free(variants.items);
}

void find_bound(const Slice *slice, const SizeGroup *group, const RowPoint *point, Lines *lines) {
    const Language language = slice->view->language;
    const RooflineBound roof = roofline_bound(slice->machine, point);
    if (isnan(roof.share)) return;
    const ShortText size = slice_size_text(slice, group), share = percent_text(language, roof.share);
    const String name = point_mention(point, language);
    const String ceiling = stringf(roof.memory ? tr(language, "what the %s's memory bandwidth allows")
                                               : tr(language, "the %s's arithmetic ceiling"),
                                   device_name(point->row->device));
    // Only the run knew the size of the cache, and it flagged whatever that cannot explain.
    const bool in_cache = roof.memory && !(flags_parse(point->row->flags) & SET(FLAG_ABOVE_CEILING));
    const char *format = roof.share > CEILING_MARGIN && in_cache
                             ? TR("At size %s, %s reaches %s of %s, because its data stay in the cache.")
                         : roof.share > CEILING_MARGIN
                             ? TR("At size %s, %s reaches %s of %s, so either the ceiling or the time is in doubt.")
                         : !roof.binds ? TR("At size %s, %s reaches only %s of %s, so that ceiling does not bind it.")
                         : roof.memory ? TR("At size %s, %s reaches %s of %s, so memory binds it.")
                                       : TR("At size %s, %s reaches %s of %s, so arithmetic binds it.");
    sentence_add(lines, language, format, size.text, name.text, share.text, ceiling.text);
}

static void find_best_bound(const Slice *slice, Device device, Lines *lines) {
    const SizeGroup *group = slice_largest(slice, device);
    if (group) find_bound(slice, group, group_best(group, (PointFilter){device}), lines);
}

void find_cliff(const Slice *slice, Cliff cliff, Lines *lines) {
    const Language language = slice->view->language;
    if (!cliff.slow) return;
    const int digits = timing_ratio_digits(point_kernel_time(cliff.slow), point_kernel_time(cliff.usual));
    const char *cause =
        cliff.proven ? TR(", because rows whose length is a power of two compete for the same few places in the cache")
        : cliff.strided ? TR(", probably because the data outgrow the cache, and a row length that is a power of two "
                             "makes that worse")
        : cliff.slow->row->device == DEVICE_CPU ? TR(", probably because the data outgrow the cache")
                                                : "";
    sentence_add(lines, language, TR("The throughput of %s is %s lower at size %s than at %s%s."),
                 point_mention(cliff.slow, language).text, ratio_in_words(language, cliff.fall, digits).text,
                 slice_problem_text(slice, cliff.slow->problem).text,
                 slice_problem_text(slice, cliff.usual->problem).text, tr(language, cause));
}

Lines findings_of(const Slice *slice) {
    Lines lines = {0};
    find_fastest(slice, &lines);
    find_cliff(slice, cliff_of(slice, slice->baseline), &lines);
    const RowPoint *only = slice_only_track(slice, DEVICE_CPU);
    if (!only || !slice->baseline || !point_same_track(only, slice->baseline))
        find_crossover(slice, NULL, RIVAL_BASELINE, &lines);
    find_crossover(slice, NULL, RIVAL_BEST_CPU, &lines);
    find_library_share(slice, DEVICE_GPU, &lines);
    find_trades(slice, &lines);
    openacc_find(slice, &lines);
    find_best_bound(slice, DEVICE_GPU, &lines);
    if (slice_is_usual(slice)) { // the CPU's points are the same in every mode
        find_library_share(slice, DEVICE_CPU, &lines);
        find_best_bound(slice, DEVICE_CPU, &lines);
    }
    find_settings(slice, &lines);
    return lines;
}
