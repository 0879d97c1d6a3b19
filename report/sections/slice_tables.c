#include "report/sections/slice_tables.h"

#include <math.h>
#include <strings.h>

#include "report/model/cliff.h"
#include "report/model/roofline_bound.h"

static void add_number(Table *table, Language language, double value) {
    table_text(table, number_text(language, value).text);
}

// A figure that rests on a variant that drops bits says so.
static void add_resting_on(Table *table, Language language, const char *figure, const RowPoint *point) {
    if (*figure && point && point_bits_dropped(point))
        table_cell(table, tr(language, "%s (%.0f bits kept)"), figure, point->row->precision_bits);
    else
        table_text(table, figure);
}

// The speed-up of `point`, whose time is `own`.
static void add_speedup(Table *table, Language language, const RowPoint *point, Timing own, Timing other) {
    add_resting_on(table, language, speedup_text(language, own, other).text, point);
}

static void add_name(Table *table, Language language, const RowPoint *point) {
    table_text(table, point ? point_brief_label(point, language).text : "");
}

// A table of several slices cannot name the baseline's block in its heading, so the cell does.
static String baseline_speedup(Language language, const SizeGroup *group, const RowPoint *point) {
    const RowPoint *baseline = group->baseline;
    String figure = stringf("%s", group_is_baseline(group, point)
                                      ? ""
                                      : speedup_text(language, point_time(point), point_time(baseline)).text);
    if (*figure.text && strcasecmp(point_brief_label(baseline, language).text, baseline->row->variant) != 0)
        figure = trf(language, "%s over %s", figure.text, point_label(baseline, language).text);
    return figure;
}

static double share_of_library(const SizeGroup *group, const RowPoint *point) {
    const RowPoint *library = point && point->row->device == DEVICE_GPU ? group_library(group, DEVICE_GPU) : NULL;
    return library && library->name != point->name ? library->time.ms / point->time.ms : (double)NAN;
}

const SizeGroup *overview_size(const Slice *slice, Overview overview) {
    if (overview == OVERVIEW_WITH_BASELINE && slice->leads && slice->baseline) return slice_fair_size(slice, NULL);
    for (size_t i = slice->groups.count; i-- > 0;) {
        const SizeGroup *group = &slice->groups.items[i];
        if (group_best(group, (PointFilter){DEVICE_CPU}) && group_best(group, (PointFilter){DEVICE_GPU})) return group;
    }
    const SizeGroup *largest = slice_largest(slice, DEVICE_NONE);
    return overview == OVERVIEW_WITH_RATE && largest ? largest : slice_focus(slice, DEVICE_NONE);
}

const RowPoint *overview_kernel(const SizeGroup *group) {
    const RowPoint *kernel = group_best(group, (PointFilter){DEVICE_GPU, .user_kernels = true});
    if (!kernel) kernel = group_best(group, (PointFilter){DEVICE_GPU, .no_libraries = true});
    return kernel ? kernel : group_best(group, (PointFilter){DEVICE_GPU});
}

// In bytes where the memory's ceiling is the lower.
static ShortText binding_rate(const Slice *slice, const RowPoint *point) {
    const Language language = slice->view->language;
    if (!roofline_bound(slice->machine, point).memory)
        return rate_text(language, slice_rate_kind(slice), point_rate(point));
    return rate_text(language, RATE_BYTES, problem_bytes(point->problem) / (point->time.ms * 1e6));
}

static void add_overview_row(Table *table, const Slice *slice, Overview overview) {
    const Language language = slice->view->language;
    const SizeGroup *group = overview_size(slice, overview);
    const RowPoint *cpu = group_best(group, (PointFilter){DEVICE_CPU}), *gpu = overview_kernel(group),
                   *last = gpu ? gpu : cpu;
    table_text(table, slice_title(slice).text);
    table_text(table, slice_size_text(slice, group).text);
    add_name(table, language, cpu);
    add_number(table, language, point_ms(cpu));
    add_name(table, language, gpu);
    add_number(table, language, point_ms(gpu));
    if (overview == OVERVIEW_WITH_BASELINE)
        add_resting_on(table, language, baseline_speedup(language, group, last).text, last);
    else
        table_text(table, binding_rate(slice, last).text);
    add_speedup(table, language, gpu, point_kernel_time(gpu), point_time(cpu));
    add_speedup(table, language, gpu, point_end_to_end_time(gpu), point_time(cpu));
    table_text(table, percent_text(language, share_of_library(group, gpu)).text);
}

Table overview_table(const Slices *slices, const Slice *left_out, Overview overview) {
    Table table = {0};
    if (!slices->count) return table;
    const View *view = slices->items[0].view;
    const Language language = view->language;
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Operation"));
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Size"));
    for (Device device = DEVICE_CPU; device < DEVICE_COUNT; device++) {
        table_column(&table, ALIGN_LEFT, tr(language, "On the\n%s"), device_name(device));
        table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"), device_name(device));
    }
    if (overview == OVERVIEW_WITH_BASELINE)
        table_column(&table, ALIGN_RIGHT, tr(language, "Speed-up\nover %s"), view->baseline);
    else
        table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Rate"));
    TABLE_COLUMNS(&table, ALIGN_RIGHT, language, TR("GPU over\nCPU"), TR("With\ntransfers"), TR("Share of\nlibrary"));
    FOR_EACH (slice, slices)
        if (slice != left_out && slice_largest(slice, DEVICE_NONE) && (left_out || slice_is_usual(slice)))
            add_overview_row(&table, slice, overview);
    return table;
}

// `choice` says whether the device has several variants to name.
static void add_speedup_row(Table *table, const Slice *slice, const SizeGroup *group, const bool *choice) {
    const Language language = slice->view->language;
    const RowPoint *cpu = group_best(group, (PointFilter){DEVICE_CPU}),
                   *gpu = group_best(group, (PointFilter){DEVICE_GPU});
    table_text(table, slice_size_text(slice, group).text);
    add_name(table, language, choice[DEVICE_CPU] ? cpu : NULL);
    add_number(table, language, point_ms(cpu));
    add_name(table, language, choice[DEVICE_GPU] ? gpu : NULL);
    add_number(table, language, point_kernel_time(gpu).ms);
    add_number(table, language, point_end_to_end_time(gpu).ms);
    add_speedup(table, language, gpu, point_kernel_time(gpu), point_time(cpu));
    add_speedup(table, language, gpu, point_end_to_end_time(gpu), point_time(cpu));
}

Table speedup_table(const Slice *slice) {
    const Language language = slice->view->language;
    Table table = {0};
    if (!slice_largest(slice, DEVICE_GPU)) return table;
    bool choice[DEVICE_COUNT] = {false};
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Size"));
    for (Device device = DEVICE_CPU; device < DEVICE_COUNT; device++) {
        const RowPoint *only = slice_only_track(slice, device);
        choice[device] = !only;
        table_column(&table, ALIGN_LEFT, tr(language, "Best\non %s"), device_name(device));
        table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"),
                     only ? point_label(only, language).text : device_name(device));
    }
    TABLE_COLUMNS(&table, ALIGN_RIGHT, language, TR("With\ntransfers, ms"), TR("GPU over\nCPU"), TR("With\ntransfers"));
    const GroupList sizes = slice_groups_as_typed(slice);
    FOR_EACH (group, &sizes) add_speedup_row(&table, slice, *group, choice);
    free(sizes.items);
    return table;
}

static void add_speed_columns(Table *table, const View *view, const char *unit) {
    table_column(table, ALIGN_RIGHT, "%s", tr(view->language, "Time,\nms"));
    table_column(table, ALIGN_RIGHT, "%s", unit);
    table_column(table, ALIGN_RIGHT, "%s", tr(view->language, "GB/s"));
    table_column(table, ALIGN_RIGHT, tr(view->language, "Speed-up\nover %s"), view->baseline);
    table_column(table, ALIGN_RIGHT, "%s", tr(view->language, "Share of\nlibrary"));
}

static void add_speed_cells(Table *table, const View *view, const SizeGroup *group, const RowPoint *point) {
    add_number(table, view->language, point->time.ms);
    add_number(table, view->language,
               problem_flops(point->problem) > 0 ? problem_flops(point->problem) / (point->time.ms * 1e6)
                                                 : (double)NAN);
    add_number(table, view->language, problem_bytes(point->problem) / (point->time.ms * 1e6));
    table_text(table, baseline_speedup(view->language, group, point).text);
    table_text(table, percent_text(view->language, share_of_library(group, point)).text);
}

Table ladder_table(const Slice *slice, const SizeGroup *group) {
    const Language language = slice->view->language;
    Table table = {0};
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Variant"));
    add_speed_columns(&table, slice->view, rate_unit(language, type_rate_kind(slice->type)));
    TABLE_COLUMNS(&table, ALIGN_RIGHT, language, TR("Share of\nceiling"), TR("Interval,\n±"), TR("Relative\nerror"));
    PointList ladder = group_ladder(group);
    user_kernels_first(&ladder);
    for (size_t i = 0; i < ladder.count; i++) {
        const RowPoint *point = ladder.items[i];
        const Timing time = point_measured_time(point, slice->view);
        const double spread = fmax(time.high - time.ms, time.ms - time.low) / time.ms;
        table_text(&table, point_label(point, language).text);
        add_speed_cells(&table, slice->view, group, point);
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
    add_speed_columns(&table, view,
                      rate_unit(language, type_rate_kind(slices->count ? slices->items[0].type : TYPE_F32)));
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "With\ntransfers, ms"));
    for (const Slice *slice = slices->items; slice && slice < slices->items + slices->count; slice++)
        FOR_EACH (group, &slice->groups)
            for (size_t i = 0; i < group->points.count; i++) {
                const RowPoint *point = group->points.items[i];
                const bool on_gpu = point->row->device == DEVICE_GPU;
                if (!point_is_timed(point) || (!on_gpu && !slice_is_usual(slice))) continue;
                table_text(&table, slice_title(slice).text);
                table_text(&table, slice_size_text(slice, group).text);
                table_text(&table, point_label(point, language).text);
                add_speed_cells(&table, view, group, point);
                add_number(&table, language, point_end_to_end_time(on_gpu ? point : NULL).ms);
            }
    return table;
}
