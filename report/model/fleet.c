#include "report/model/fleet.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/reason.h"
#include "report/model/unfinished.h"

static bool same_text(const char *a, const char *b) { return a == b || strcasecmp(a, b) == 0; }
static bool same_host(const Row *a, const Row *b) { return same_text(a->host, b->host) && same_text(a->cpu, b->cpu); }
static bool names_gpu(const Row *row) { return *row->gpu || *row->gpu_uuid; }

// A host's name is not enough: containers and cloned disks share theirs.
static bool same_hardware(const Row *a, const Row *b) {
    return same_host(a, b) && same_text(a->gpu_uuid, b->gpu_uuid) && same_text(a->gpu, b->gpu);
}

bool machine_is_same(const Machine *a, const Machine *b) {
    return same_hardware(a->about[DEVICE_NONE], b->about[DEVICE_NONE]);
}

static int age_order(const Row *a, const Row *b) {
    const int order = strcasecmp(a->started_utc, b->started_utc);
    return order ? order : strcasecmp(a->run_id, b->run_id);
}

// The newest machines are tried first, since a machine's rows mostly come together.
static Machine *machine_for(Fleet *fleet, size_t first, const Row *row) {
    Machine *machines = fleet->machines.items, *with_gpu = NULL;
    size_t candidates = 0;
    for (size_t i = fleet->machines.count; i-- > first;) {
        const Row *known = machines[i].rows.items[0];
        if (same_hardware(known, row)) return &machines[i];
        if (!names_gpu(row) && same_host(known, row) && candidates++ == 0) with_gpu = &machines[i];
    }
    if (candidates == 1) return with_gpu; // a run with `--device none` on a host that we know
    APPEND(&fleet->machines, (Machine){0});
    return &fleet->machines.items[fleet->machines.count - 1];
}

static void take_row(Machine *machine, const Row *row) {
    APPEND(&machine->rows, row);
    const Row **of_device = &machine->about[row->device], **of_all = &machine->about[DEVICE_NONE];
    if (!*of_device || age_order(row, *of_device) > 0) *of_device = row;
    if (!*of_all || (names_gpu(row) == names_gpu(*of_all) && age_order(row, *of_all) > 0)) *of_all = row;
    ceilings_add(&machine->ceilings[row->device], row);
}

// `--device all` measures the CPU once, and files those rows under the first GPU.
static void share_cpu_rows(Fleet *fleet, size_t first, Machine *machine) {
    const Row *own = machine->about[DEVICE_NONE];
    for (size_t i = first; i < fleet->machines.count && !machine->about[DEVICE_CPU]; i++) {
        const Machine *other = &fleet->machines.items[i];
        if (other == machine || !*own->run_id || !same_host(other->about[DEVICE_NONE], own)) continue;
        for (size_t j = 0; j < other->rows.count; j++) {
            const Row *row = other->rows.items[j];
            if (row->device != DEVICE_CPU || !same_text(row->run_id, own->run_id)) continue;
            take_row(machine, row);
            machine->shares_cpu = true;
        }
    }
}

// How little a row says: a skipped one never displaces a measurement, nor does one that was run for a profiler.
static int weakness(const Row *row) {
    return row->status == STATUS_SKIPPED ? 2 : (flags_parse(row->flags) & SET(FLAG_PROFILED)) != 0;
}

// Of the rows for one point, the one that counts comes first.
static int precedence(const void *left, const void *right) {
    const Row *a = ((const RowPoint *)left)->row, *b = ((const RowPoint *)right)->row;
    int order = point_order(left, right);
    if (!order) order = weakness(a) - weakness(b);
    if (!order) order = age_order(b, a);
    return order ? order : (a < b) - (a > b);
}

// User kernels take their styles in the order in which they are met, so that no two look alike.
static void style_user_kernels(RowPoint *points, size_t count) {
    LIST(const char *) names = {0};
    for (RowPoint *point = points; point < points + count; point++) {
        if (!point_is_user_kernel(point)) continue;
        size_t number = 0;
        while (number < names.count && names.items[number] != point->name) number++;
        if (number == names.count) APPEND(&names, point->name);
        point->style = style_of_user_kernel(number);
    }
    free(names.items);
}

static void keep_newest_points(Fleet *fleet, Machine *machine) {
    RowPoint *points = allocate(machine->rows.count, sizeof *points);
    size_t count = 0;
    for (size_t i = 0; i < machine->rows.count; i++)
        if (machine->rows.items[i]->kind == KIND_POINT)
            points[count++] = point_make(machine->rows.items[i], &fleet->view, &fleet->strings);
    qsort(points, count, sizeof *points, precedence);
    style_user_kernels(points, count);
    for (size_t i = 0; i < count; i++) {
        const bool passes = point_passes(&points[i], fleet->view.filters);
        if (i == 0 || points[i].key != points[i - 1].key) {
            APPEND(&machine->all, points[i]);
            if (passes) APPEND(&machine->shown, points[i]);
        } else if (passes && age_order(points[i].row, points[i - 1].row) != 0) { // not just the same file twice
            machine->repeats++;
            if (status_is_finding(points[i].row->status)) APPEND(&machine->earlier_faults, points[i]);
        }
    }
    free(points);
}

void fleet_add(Fleet *fleet, const Row *rows, size_t count, const char *source) {
    const size_t first = fleet->machines.count;
    StringSet unfinished = {0};
    unfinished_add(&fleet->unfinished, &unfinished, rows, count, fleet->view.language);
    for (int with_gpu = 1; count && with_gpu >= 0; with_gpu--)
        for (const Row *row = rows; row < rows + count; row++)
            if (names_gpu(row) == with_gpu) take_row(machine_for(fleet, first, row), row);
    for (size_t i = first; i < fleet->machines.count; i++) {
        Machine *machine = &fleet->machines.items[i];
        machine->source = source;
        share_cpu_rows(fleet, first, machine);
        keep_newest_points(fleet, machine);
        for (size_t j = 0; j < machine->rows.count && !machine->finished; j++)
            machine->finished = !string_set_has(&unfinished, machine->rows.items[j]->run_id);
    }
    string_set_free(&unfinished);
}

// What can tell apart two machines with the same label, in the order in which it is tried.
typedef enum { BY_GPU, BY_FILE, BY_NUMBER, BY_COUNT } Distinction;

static String distinction(const Machine *machine, Distinction by, size_t index) {
    if (by == BY_GPU) return stringf("%s", machine->about[DEVICE_NONE]->gpu);
    if (by == BY_FILE) return stringf("%s", machine->source ? basename(machine->source) : "");
    return stringf("#%zu", index + 1);
}

static void distinguish(Fleet *fleet, Distinction by) {
    const size_t count = fleet->machines.count;
    Machine *machines = fleet->machines.items;
    bool *helps = allocate(count, sizeof *helps);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count && !helps[i]; j++)
            helps[i] = i != j && strcmp(machines[i].label.text, machines[j].label.text) == 0 &&
                       strcmp(distinction(&machines[i], by, i).text, distinction(&machines[j], by, j).text) != 0;
    for (size_t i = 0; i < count; i++)
        if (helps[i]) string_join(&machines[i].label, ", ", distinction(&machines[i], by, i).text);
    free(helps);
}

void fleet_label(Fleet *fleet) {
    const Language language = fleet->view.language;
    FOR_EACH (machine, &fleet->machines) {
        const Row *about = machine->about[DEVICE_NONE];
        machine->label = machine->borrowed ? trf(language, "reference machine (%s)", about->gpu)
                                           : shortened(*about->host ? about->host : tr(language, "unnamed"), 64);
    }
    for (Distinction by = BY_GPU; by < BY_COUNT; by++) distinguish(fleet, by);
}

void fleet_free(Fleet *fleet) {
    FOR_EACH (machine, &fleet->machines) {
        free(machine->rows.items);
        free(machine->all.items);
        free(machine->shown.items);
        free(machine->earlier_faults.items);
    }
    free(fleet->machines.items);
    lines_free(&fleet->unfinished);
    string_set_free(&fleet->strings);
}

bool machine_has_times(const Machine *machine, Device device) {
    FOR_EACH (point, &machine->shown)
        if (point->row->device == device && point_is_timed(point)) return true;
    return false;
}

bool machine_ran_on_tensor_cores(const Machine *machine, const RowPoint *point) {
    const Row *row = point->row;
    return unit_is_tensor(row->unit) && ceilings_gflops(&machine->ceilings[row->device], row->unit, row->type) > 0;
}

double machine_probe(const Machine *machine, const char *probe, Memory memory) {
    double best = NAN;
    for (size_t i = 0; i < machine->rows.count; i++) {
        const Row *row = machine->rows.items[i];
        if (row->kind != KIND_CEILING || row->status != STATUS_OK || strcmp(row->variant, probe) != 0) continue;
        if (!memory) best = fmin(best, row->median_ms);
        if (memory && row->memory == memory) best = fmax(best, row->gbps);
    }
    return best;
}

const char *machine_model(const Machine *machine, Device device) {
    const Row *about = machine->about[device] ? machine->about[device] : machine->about[DEVICE_NONE];
    return device == DEVICE_GPU ? about->gpu : about->cpu;
}

const RowPoint *points_find(const Points *points, const RowPoint *like) {
    return points->count ? bsearch(like, points->items, points->count, sizeof *like, point_order) : NULL;
}
