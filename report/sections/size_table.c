#include "report/sections/size_table.h"

#include <math.h>
#include <string.h>

// In characters: the room that a page has for the variants, and the least that a time and a speed-up need.
enum { PAGE_WIDTH = 98, TIME_WIDTH = 8, SPEEDUP_WIDTH = 9, NAME_WIDTH = 24 };

typedef struct {
    const Slice *slice;
    const GroupList *sizes;
    bool microseconds[DEVICE_COUNT];
    size_t user_kernels; // in all the tables
} SizeLayout;

static bool is_baseline(const Slice *slice, const RowPoint *track) {
    return slice->baseline && point_same_track(track, slice->baseline);
}

static const RowPoint *point_at(const Slice *slice, const SizeGroup *group, const RowPoint *track) {
    return is_baseline(slice, track) ? group->baseline : group_on_track(group, track);
}

// Two kernels of the user's are usually a first try and an improvement, so the faster is set against the slower.
static bool find_pair(const SizeLayout *layout, const PointList *tracks, const RowPoint **slow, const RowPoint **fast) {
    size_t count = 0;
    FOR_EACH (track, tracks)
        if (point_is_user_kernel(*track)) *(count++ ? fast : slow) = *track;
    if (count != 2 || layout->user_kernels != 2 || is_baseline(layout->slice, *slow) ||
        is_baseline(layout->slice, *fast))
        return false;
    const RowPoint *first = *slow;
    if (problem_rate(first->problem, point_kernel_time(first).ms) >
        problem_rate((*fast)->problem, point_kernel_time(*fast).ms)) {
        *slow = *fast;
        *fast = first;
    }
    return true;
}

static void add_time_column(Table *table, const SizeLayout *layout, const RowPoint *track) {
    const Language language = layout->slice->view->language;
    const String name = shortened(track->name, NAME_WIDTH);
    RowPoint renamed = *track;
    renamed.name = name.text;
    table_column(table, ALIGN_RIGHT, "%s,\n%s", point_brief_label(&renamed, language).text,
                 layout->microseconds[track->row->device] ? tr(language, "µs") : tr(language, "ms"));
}

static void add_time(Table *table, const SizeLayout *layout, const RowPoint *point) {
    const double factor = point && layout->microseconds[point->row->device] ? 1e3 : 1;
    table_text(table, point && !point_is_timed(point)
                          ? "—"
                          : number_text(layout->slice->view->language, factor * point_ms(point)).text);
}

static Table table_of(const SizeLayout *layout, const PointList *tracks) {
    const Slice *slice = layout->slice;
    const Language language = slice->view->language;
    const RowPoint *slow = NULL, *fast = NULL;
    const bool pair = find_pair(layout, tracks, &slow, &fast);
    Table table = {0};
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Size"));
    FOR_EACH (track, tracks) {
        add_time_column(&table, layout, *track);
        table_column(&table, ALIGN_RIGHT, "%s", tr(language, "speed-up"));
    }
    if (pair)
        table_column(&table, ALIGN_RIGHT, tr(language, "%s\nover %s"), shortened(fast->name, NAME_WIDTH).text,
                     shortened(slow->name, NAME_WIDTH).text);
    FOR_EACH (group, layout->sizes) {
        bool tried = false;
        FOR_EACH (track, tracks) tried = tried || point_at(slice, *group, *track);
        if (!tried) continue;
        table_text(&table, slice_size_text(slice, *group).text);
        FOR_EACH (track, tracks) {
            const RowPoint *point = point_at(slice, *group, *track);
            add_time(&table, layout, point);
            table_text(&table, group_is_baseline(*group, point)
                                   ? ""
                                   : speedup_text(language, point_time(point), point_time((*group)->baseline)).text);
        }
        if (pair)
            table_text(&table, speedup_text(language, point_time(group_on_track(*group, fast)),
                                            point_time(group_on_track(*group, slow)))
                                   .text);
    }
    return table;
}

// Adds a table of the tracks that were gathered, and empties the list.
static void flush(Document *document, const SizeLayout *layout, PointList *tracks, const char *title) {
    const Slice *slice = layout->slice;
    const Language language = document->language;
    bool on_gpu = false, compared = false;
    FOR_EACH (track, tracks) {
        on_gpu = on_gpu || (*track)->row->device == DEVICE_GPU;
        compared = compared || (slice->baseline && !is_baseline(slice, *track));
    }
    String caption = compared
                         ? trf(language, "%s: time, and speed-up over %s.", title, slice_baseline_label(slice).text)
                         : trf(language, "%s: time.", title);
    if (on_gpu)
        string_join(&caption, " ",
                    slice->view->end_to_end ? tr(language, "GPU times include allocation and transfers.")
                                            : tr(language, "GPU times leave out the transfers."));
    if (tracks->count) document_table(document, caption.text, table_of(layout, tracks));
    tracks->count = 0;
}

// A device's times are in the unit that lies nearer the middle of their range.
static SizeLayout layout_of(const Slice *slice, const GroupList *sizes, const PointList *tracks) {
    SizeLayout layout = {slice, sizes};
    FOR_EACH (track, tracks) layout.user_kernels += point_is_user_kernel(*track);
    for (Device device = DEVICE_CPU; device < DEVICE_COUNT; device++) {
        double shortest = NAN, longest = NAN;
        FOR_EACH (track, tracks)
            for (size_t i = 0; i < sizes->count && (*track)->row->device == device; i++) {
                shortest = fmin(shortest, point_ms(point_at(slice, sizes->items[i], *track)));
                longest = fmax(longest, point_ms(point_at(slice, sizes->items[i], *track)));
            }
        layout.microseconds[device] = shortest * longest < 1;
    }
    return layout;
}

// A heading may break after its first word.
static size_t width_of(const Slice *slice, const RowPoint *track) {
    String name = shortened(track->name, NAME_WIDTH);
    name.text[strcspn(name.text, " ")] = '\0';
    return wider(TIME_WIDTH, name.text) + (!slice->baseline || is_baseline(slice, track) ? 0 : SPEEDUP_WIDTH);
}

void size_tables_write(Document *document, const Slice *slice, const GroupList *sizes, const PointList *tracks,
                       const char *title) {
    PointList all = {0}, gathered = {0};
    if (slice->baseline) APPEND(&all, slice->baseline);
    FOR_EACH (track, tracks)
        if (!is_baseline(slice, *track)) APPEND(&all, *track);
    const SizeLayout layout = layout_of(slice, sizes, &all);
    size_t whole_width = 0, on_cpu = 0;
    FOR_EACH (track, &all) {
        whole_width += width_of(slice, *track);
        on_cpu += (*track)->row->device == DEVICE_CPU;
    }
    const bool by_device = whole_width > PAGE_WIDTH && on_cpu > 1;
    for (Device device = DEVICE_CPU; device <= (by_device ? DEVICE_GPU : DEVICE_CPU); device++) {
        size_t width = 0;
        FOR_EACH (track, &all) {
            if (by_device && (*track)->row->device != device) continue;
            if (width + width_of(slice, *track) > PAGE_WIDTH) {
                flush(document, &layout, &gathered, title);
                width = 0;
            }
            APPEND(&gathered, *track);
            width += width_of(slice, *track);
        }
        flush(document, &layout, &gathered, title);
    }
    free(gathered.items);
    free(all.items);
}
