#include "report/sections/slice_tables.h"

#include <math.h>

#include "report/model/crossover.h"
#include "report/model/roofline_bound.h"

static void add_number(Table *table, Language language, double value) {
    table_text(table, number_text(language, value).text);
}

static void add_ratio(Table *table, Language language, double ratio) {
    table_text(table, times_text(language, ratio).text);
}

// A figure that rests on a variant that drops bits says so.
static void add_resting_on(Table *table, Language language, const char *figure, const RowPoint *point) {
    if (*figure && point && point_bits_dropped(point))
        table_cell(table, tr(language, "%s (%.0f bits kept)"), figure, point->row->precision_bits);
    else
        table_text(table, figure);
}

// A speed-up between two times that cannot be told apart is marked as such.
static void add_speedup(Table *table, Language language, Timing slow, Timing fast, const RowPoint *of) {
    const double ratio = slow.ms / fast.ms;
    const bool tie = !isnan(ratio) && timing_compare(fast, slow) == TIME_SAME;
    add_resting_on(table, language, tie ? tr(language, "tie") : times_text(language, ratio).text, of);
}

static const Timing NO_TIME = {NAN, NAN, NAN};
static Timing kernel_of(const RowPoint *point) { return point ? point_kernel_time(point) : NO_TIME; }
static Timing trip_of(const RowPoint *point) { return point ? point_end_to_end_time(point) : NO_TIME; }

static void add_name(Table *table, Language language, const RowPoint *point) {
    table_text(table, point ? point_name(point, language).text : "");
}

static double share_of_cublas(const SizeGroup *c, const RowPoint *point) {
    if (!point || point->row->device != DEVICE_GPU) return NAN;
    return point_ms(group_yardstick(c, "cublas")) / point->time.ms;
}

// At the largest size that both ran: the size at which a serial loop is affordable is too small to judge a GPU by.
static String largest_share_of_cublas(const Slice *slice) {
    for (size_t i = slice->groups.count; i-- > 0;) {
        const SizeGroup *c = &slice->groups.items[i];
        const double share = share_of_cublas(c, group_best(c, (PointFilter){DEVICE_GPU, .no_libraries = true}));
        if (!isnan(share))
            return stringf("%s (%s)", percent_text(slice->view->language, share).text,
                           shape_text(c->problem.shape).text);
    }
    return stringf("%s", "");
}

static void add_overview_row(Table *table, const Slice *slice) {
    const Language language = slice->view->language;
    const SizeGroup *c = slice_focus(slice, DEVICE_NONE);
    const RowPoint *cpu = group_best(c, (PointFilter){DEVICE_CPU}), *gpu = group_best(c, (PointFilter){DEVICE_GPU});
    const RowPoint *baseline = group_yardstick(c, slice->view->baseline);
    const Crossover crossover = crossover_of(slice, NULL);
    table_text(table, slice_title(slice).text);
    table_text(table, shape_text(c->problem.shape).text);
    add_name(table, language, cpu);
    add_number(table, language, point_ms(cpu));
    add_name(table, language, gpu);
    add_number(table, language, point_ms(gpu));
    const RowPoint *best = !gpu || point_ms(cpu) < point_ms(gpu) ? cpu : gpu;
    add_resting_on(table, language, times_text(language, point_ms(baseline) / point_ms(best)).text, best);
    table_text(table, largest_share_of_cublas(slice).text);
    add_resting_on(table, language,
                   crossover.from       ? shape_text(crossover.from->problem.shape).text
                   : crossover.wins     ? tr(language, "some sizes")
                   : crossover.compared ? tr(language, "never")
                                        : "",
                   crossover.inexact);
}

Table overview_table(const Slices *slices) {
    Table table = {0};
    if (!slices->count) return table;
    const View *view = slices->items[0].view;
    const Language language = view->language;
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Operation"));
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Size"));
    for (Device device = DEVICE_CPU; device < DEVICE_COUNT; device++) {
        table_column(&table, ALIGN_LEFT, tr(language, "Best\non %s"), device_name(device));
        table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"), device_name(device));
    }
    table_column(&table, ALIGN_RIGHT, tr(language, "Speed-up\nover %s"), view->baseline);
    TABLE_COLUMNS(&table, ALIGN_RIGHT, language, TR("Share of cuBLAS\n(at size)"), TR("With transfers\nGPU wins from"));
    FOR_EACH (slice, slices)
        if (slice_is_usual(slice)) add_overview_row(&table, slice);
    return table;
}

static void add_speedup_row(Table *table, const Slice *slice, const SizeGroup *c) {
    const Language language = slice->view->language;
    const RowPoint *cpu = group_best(c, (PointFilter){DEVICE_CPU}), *gpu = group_best(c, (PointFilter){DEVICE_GPU});
    const RowPoint *baseline = group_yardstick(c, slice->view->baseline);
    table_text(table, shape_text(c->problem.shape).text);
    add_number(table, language, kernel_of(baseline).ms);
    add_name(table, language, cpu);
    add_number(table, language, kernel_of(cpu).ms);
    // With a GPU the table is wide enough already.
    add_ratio(table, language, slice_largest(slice, DEVICE_GPU) ? (double)NAN : point_ms(baseline) / point_ms(cpu));
    add_name(table, language, gpu);
    add_number(table, language, kernel_of(gpu).ms);
    add_number(table, language, trip_of(gpu).ms);
    const RowPoint *const rivals[] = {baseline, cpu};
    for (size_t i = 0; i < COUNT(rivals); i++) {
        add_speedup(table, language, kernel_of(rivals[i]), kernel_of(gpu), gpu);
        add_speedup(table, language, trip_of(rivals[i]), trip_of(gpu), gpu);
    }
}

Table speedup_table(const Slice *slice) {
    const Language language = slice->view->language;
    Table table = {0};
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Size"));
    table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"), slice->view->baseline);
    table_column(&table, ALIGN_LEFT, tr(language, "Best\non %s"), "CPU");
    table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"), "CPU");
    table_column(&table, ALIGN_RIGHT, tr(language, "Speed-up\nover %s"), slice->view->baseline);
    table_column(&table, ALIGN_LEFT, tr(language, "Best\non %s"), "GPU");
    TABLE_COLUMNS(&table, ALIGN_RIGHT, language, TR("Kernel,\nms"), TR("With\ntransfers, ms"));
    const char *const rivals[] = {slice->view->baseline, tr(language, "best CPU")};
    for (size_t i = 0; i < COUNT(rivals); i++) {
        table_column(&table, ALIGN_RIGHT, tr(language, "Over %s:\nkernel"), rivals[i]);
        table_column(&table, ALIGN_RIGHT, tr(language, "Over %s:\nwith transfers"), rivals[i]);
    }
    FOR_EACH (group, &slice->groups) add_speedup_row(&table, slice, group);
    return table;
}

Table times_table(const Slice *slice) {
    enum { VARIANT_LIMIT = 16 };
    const Language language = slice->view->language;
    const PointList variants = slice_variants(slice);
    Table table = {0};
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Size"));
    for (size_t i = 0; i < variants.count; i++)
        table_column(&table, ALIGN_RIGHT, "%s", point_name(variants.items[i], language).text);
    for (size_t row = 0; row < slice->groups.count && slice->groups.count > 1 && variants.count <= VARIANT_LIMIT;
         row++) {
        const PointList ladder = group_ladder(&slice->groups.items[row]);
        table_text(&table, shape_text(slice->groups.items[row].problem.shape).text);
        for (size_t i = 0, next = 0; i < variants.count; i++) { // both lists are in the order of the ladder
            const bool timed = next < ladder.count && ladder.items[next]->name == variants.items[i]->name;
            add_number(&table, language, point_ms(timed ? ladder.items[next++] : NULL));
        }
        free(ladder.items);
    }
    free(variants.items);
    return table;
}

static void add_speed_columns(Table *table, const View *view, const char *unit) {
    table_column(table, ALIGN_RIGHT, "%s", tr(view->language, "Time,\nms"));
    table_column(table, ALIGN_RIGHT, "%s", unit);
    table_column(table, ALIGN_RIGHT, "%s", tr(view->language, "GB/s"));
    table_column(table, ALIGN_RIGHT, tr(view->language, "Speed-up\nover %s"), view->baseline);
    table_column(table, ALIGN_RIGHT, "%s", tr(view->language, "Share of\ncuBLAS"));
}

static void add_speed_cells(Table *table, const View *view, const SizeGroup *c, const RowPoint *point) {
    add_number(table, view->language, point->time.ms);
    add_number(table, view->language, point_gflops(point, point->time.ms));
    add_number(table, view->language, problem_bytes(point->problem) / (point->time.ms * 1e6));
    add_ratio(table, view->language, point_ms(group_yardstick(c, view->baseline)) / point->time.ms);
    table_text(table, percent_text(view->language, share_of_cublas(c, point)).text);
}

Table ladder_table(const Slice *slice, const SizeGroup *c) {
    const Language language = slice->view->language;
    Table table = {0};
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Variant"));
    add_speed_columns(&table, slice->view, rate_unit(language, slice->type));
    TABLE_COLUMNS(&table, ALIGN_RIGHT, language, TR("Share of\nceiling"), TR("Interval,\n±"), TR("Relative\nerror"));
    const PointList ladder = group_ladder(c);
    for (size_t i = 0; i < ladder.count; i++) {
        const RowPoint *point = ladder.items[i];
        const Timing time = point_measured_time(point, slice->view);
        const double spread = fmax(time.high - time.ms, time.ms - time.low) / time.ms;
        table_text(&table, point_label(point, language).text);
        add_speed_cells(&table, slice->view, c, point);
        table_text(&table, percent_text(language, roofline_bound(slice->machine, point).share).text);
        table_text(&table, spread > 0 ? percent_text(language, spread).text : "");
        add_number(&table, language, point->row->error);
    }
    free(ladder.items);
    return table;
}

Table every_point_table(const Slices *slices, const View *view) {
    const Language language = view->language;
    Table table = {0};
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Operation"));
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Size"));
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Variant"));
    add_speed_columns(&table, view, rate_unit(language, slices->count ? slices->items[0].type : TYPE_F32));
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "With\ntransfers, ms"));
    for (const Slice *slice = slices->items; slice && slice < slices->items + slices->count; slice++)
        FOR_EACH (c, &slice->groups)
            for (size_t i = 0; i < c->points.count; i++) {
                const RowPoint *point = c->points.items[i];
                const bool on_gpu = point->row->device == DEVICE_GPU;
                if (!point_is_timed(point) || (!on_gpu && !slice_is_usual(slice))) continue;
                table_text(&table, slice_title(slice).text);
                table_text(&table, shape_text(c->problem.shape).text);
                table_text(&table, point_label(point, language).text);
                add_speed_cells(&table, view, c, point);
                add_number(&table, language, trip_of(on_gpu ? point : NULL).ms);
            }
    return table;
}
