#include "report/model/ranking.h"

#include <math.h>
#include <string.h>

void mean_add(Mean *mean, const RowPoint *point, Timing time) {
    mean->ms += log(time.ms);
    mean->low += log(time.low);
    mean->high += log(time.high);
    mean->work += log(problem_amount(point->problem));
    mean->count++;
}

// Averaging the bounds assumes that errors don't cancel, as they don't when a whole machine is hot or busy.
Timing mean_time(Mean mean) {
    const double count = (double)mean.count;
    return (Timing){exp(mean.ms / count), exp(mean.low / count), exp(mean.high / count)};
}

static void add_standing(Ranking *ranking, const Machine *machine, Mean mean) {
    const Timing time = mean_time(mean);
    APPEND(&ranking->standings, (Standing){machine, time, exp(mean.work / (double)mean.count) / (time.ms * 1e6)});
}

static int by_time(const void *left, const void *right) {
    const Standing *a = left, *b = right;
    if (a->time.ms != b->time.ms) return a->time.ms < b->time.ms ? -1 : 1;
    return (a->machine > b->machine) - (a->machine < b->machine);
}

// A tie is judged against the first of a place, or a long run of small steps would all share one.
static void give_places(Ranking *ranking) {
    Standing *standings = ranking->standings.items;
    if (!standings) return;
    qsort(standings, ranking->standings.count, sizeof *standings, by_time);
    for (size_t i = 0, first = 0; i < ranking->standings.count; i++) {
        if (timing_compare(standings[i].time, standings[first].time) != TIME_SAME) first = i;
        standings[i].place = first + 1;
    }
}

static bool takes_part(const Machine *machine, Device device) {
    return machine_owns(machine, device) && machine_has_times(machine, device);
}

static bool is_score_point(const RowPoint *point, Device device, Mode mode) {
    const Op op = point->problem.op;
    if (point->row->device != device || point->row->status != STATUS_OK || point->problem.type != TYPE_F32 ||
        strcmp(point->name, score_variant(device, op)) != 0 || !point_is_default(point) || !point_in_mode(point, mode))
        return false;
    Shape shape;
    Error ignored = {0};
    return operation_shape(op, operation(op)->score_size, &shape, &ignored) && shape_equal(shape, point->problem.shape);
}

static bool is_scored(Op op) { return score_variant(DEVICE_CPU, op) != NULL; }

const RowPoint *score_point(const Machine *machine, Device device, Op op, Mode mode) {
    FOR_EACH (point, &machine->all)
        if (point->problem.op == op && is_scored(op) && is_score_point(point, device, mode)) return point;
    return NULL;
}

// A score means the same in every report: filters and --time don't touch it.
static void rank_by_score(Ranking *ranking, const Fleet *fleet, Mode mode) {
    for (Op op = OP_GEMM; op < OP_COUNT; op++) ranking->shared += is_scored(op);
    FOR_EACH (machine, &fleet->machines) {
        if (!takes_part(machine, ranking->device)) continue;
        Mean mean = {0};
        for (Op op = OP_GEMM; op < OP_COUNT; op++) {
            const RowPoint *point = score_point(machine, ranking->device, op, mode);
            if (point) mean_add(&mean, point, point_kernel_time(point));
        }
        if (mean.count == ranking->shared)
            add_standing(ranking, machine, mean);
        else
            APPEND(&ranking->absent, machine);
    }
}

double tensor_figure(const Machine *machine, Mode mode) {
    const Problem problem = {OP_GEMM, TYPE_F16, {TENSOR_FIGURE_SIZE, TENSOR_FIGURE_SIZE, TENSOR_FIGURE_SIZE}};
    FOR_EACH (point, &machine->all)
        if (problem_equal(point->problem, problem) && strcmp(point->name, TENSOR_FIGURE_VARIANT) == 0 &&
            point->row->status == STATUS_OK && point_in_mode(point, mode) &&
            machine_ran_on_tensor_cores(machine, point))
            return problem_rate(problem, point_kernel_time(point).ms);
    return NAN;
}

typedef struct {
    const RowPoint *point;
    size_t machine;
} Entry;

typedef LIST(Entry) Entries;

static int by_point(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->point->key != b->point->key) return point_order(a->point, b->point);
    return (a->machine > b->machine) - (a->machine < b->machine);
}

// Every machine's times for the ranking's operation, with equal points side by side.
static Entries entries_for(const Ranking *ranking, const Fleet *fleet, Mode mode) {
    Entries entries = {0};
    for (size_t i = 0; i < fleet->machines.count; i++) {
        const Machine *machine = &fleet->machines.items[i];
        if (!takes_part(machine, ranking->device)) continue;
        FOR_EACH (point, &machine->shown)
            if (point->problem.op == ranking->op && point->row->device == ranking->device && point_is_timed(point) &&
                point_in_mode(point, mode))
                APPEND(&entries, (Entry){point, i});
    }
    if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, by_point);
    return entries;
}

static size_t run_length(const Entries *entries, size_t first) {
    const RowPoint *point = entries->items[first].point;
    size_t end = first;
    while (end < entries->count && entries->items[end].point->key == point->key) end++;
    return end - first;
}

// The machines whose points decide what is ranked: those with a finished run, or all if none has one.
static bool *find_deciding(const Entries *entries, const Fleet *fleet) {
    bool *votes = allocate(fleet->machines.count, sizeof *votes), any_finished = false;
    FOR_EACH (entry, entries) any_finished = any_finished || fleet->machines.items[entry->machine].finished;
    for (size_t i = 0; i < fleet->machines.count; i++) votes[i] = fleet->machines.items[i].finished || !any_finished;
    return votes;
}

static size_t count_among(const Entries *entries, size_t first, size_t length, const bool *chosen) {
    size_t count = 0;
    for (size_t i = first; i < first + length; i++) count += chosen[entries->items[i].machine];
    return count;
}

// The deciding machines that have the most widely measured point. One machine with a sweep of its own then drops out,
// instead of leaving the others nothing in common.
static bool *find_members(const Entries *entries, const Fleet *fleet, size_t *count) {
    bool *votes = find_deciding(entries, fleet), *members = allocate(fleet->machines.count, sizeof *members);
    size_t widest = 0, end = 0;
    *count = 0;
    for (size_t first = 0, length; first < entries->count; first += length) {
        length = run_length(entries, first);
        const size_t deciding = count_among(entries, first, length, votes);
        if (deciding <= *count) continue;
        widest = first;
        end = first + length;
        *count = deciding;
    }
    for (size_t i = widest; i < end; i++) members[entries->items[i].machine] = votes[entries->items[i].machine];
    free(votes);
    return members;
}

// The points are those that every member has, and any machine that has them all is ranked.
static void rank_by_shared_points(Ranking *ranking, const Fleet *fleet, Mode mode) {
    const Entries entries = entries_for(ranking, fleet, mode);
    Mean *means = allocate(fleet->machines.count, sizeof *means);
    size_t member_count;
    bool *members = find_members(&entries, fleet, &member_count);
    for (size_t first = 0, length; first < entries.count; first += length) {
        length = run_length(&entries, first);
        const bool shared = count_among(&entries, first, length, members) == member_count;
        ranking->rate_kind =
            problem_rate_kind(entries.items[first].point->problem) == RATE_BYTES ? RATE_BYTES : RATE_FLOPS;
        ++*(shared ? &ranking->shared : &ranking->unshared);
        for (const Entry *entry = entries.items + first; shared && entry < entries.items + first + length; entry++)
            mean_add(&means[entry->machine], entry->point, entry->point->time);
    }
    for (size_t i = 0; i < fleet->machines.count && ranking->shared; i++) {
        const Machine *machine = &fleet->machines.items[i];
        if (means[i].count == ranking->shared)
            add_standing(ranking, machine, means[i]);
        else if (takes_part(machine, ranking->device))
            APPEND(&ranking->absent, machine);
    }
    free(members);
    free(means);
    free(entries.items);
}

static bool has_mode(const Machine *machine, Mode mode) {
    FOR_EACH (point, &machine->shown)
        if (point->row->device == DEVICE_GPU && point_is_timed(point) && point_in_mode(point, mode)) return true;
    return false;
}

static void choose_mode(Rankings *rankings) {
    const Fleet *fleet = rankings->fleet;
    size_t most = 0;
    for (Cache cache = CACHE_NONE; cache < CACHE_COUNT; cache++)
        for (Memory memory = MEMORY_NONE; memory < MEMORY_COUNT; memory++) {
            size_t count = 0;
            FOR_EACH (machine, &fleet->machines) count += has_mode(machine, (Mode){cache, memory});
            if (count && most) rankings->other_modes = true;
            if (count <= most) continue;
            most = count;
            rankings->mode = (Mode){cache, memory};
        }
}

Rankings rankings_of(const Fleet *fleet) {
    Rankings rankings = {fleet};
    choose_mode(&rankings);
    for (Device device = DEVICE_CPU; device < DEVICE_COUNT; device++)
        for (Op op = OP_NONE; op < OP_COUNT; op++) {
            Ranking *ranking = &rankings.of[device][op];
            *ranking = (Ranking){device, op};
            (op ? rank_by_shared_points : rank_by_score)(ranking, fleet, rankings.mode);
            give_places(ranking);
        }
    return rankings;
}

void rankings_free(Rankings *rankings) {
    for (Device device = DEVICE_CPU; device < DEVICE_COUNT; device++)
        for (Op op = OP_NONE; op < OP_COUNT; op++) {
            free(rankings->of[device][op].standings.items);
            free(rankings->of[device][op].absent.items);
        }
}

const Standing *ranking_find(const Ranking *ranking, const Machine *machine) {
    FOR_EACH (standing, &ranking->standings)
        if (standing->machine == machine) return standing;
    return NULL;
}
