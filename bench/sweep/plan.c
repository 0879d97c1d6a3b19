#include "bench/sweep/plan.h"

#include <string.h>
#include <strings.h>

#include "core/cards.h"
#include "core/score.h"

typedef struct {
    Plan *plan;
    const Settings *settings;
    const Registry *registry;
    const UserVariants *users;
    const Inventory *machine;
    StringSet seen;
} Planner;

static bool add_point(Planner *planner, Point point, Error *error) {
    char *key = new_string("%zu %d %d %s %s %d %d %d", point.index, point.gpu, (int)point.problem.type,
                           problem_size_text(point.problem).text, block_text(point.block).text, point.threads,
                           (int)point.cache, (int)point.memory);
    if (!string_set_has(&planner->seen, key)) APPEND(planner->plan, point);
    string_set_add(&planner->seen, key);
    free(key);
    return planner->plan->count <= POINT_LIMIT ||
           fail(error, EXIT_USAGE,
                "a sweep may have at most %d points: shorten the lists, or split it into several runs", POINT_LIMIT);
}

static bool cross_gpu_modes(Planner *planner, const Filters *axes, Point point, Error *error) {
    for (size_t gpu = 0; gpu < planner->machine->gpus.count; gpu++) {
        point.gpu = planner->machine->gpus.items[gpu];
        for (point.cache = CACHE_COLD; point.cache < CACHE_COUNT; point.cache++)
            for (point.memory = MEMORY_PAGEABLE; point.memory < MEMORY_COUNT; point.memory++)
                if ((axes->caches & SET(point.cache)) && (axes->memories & SET(point.memory)) &&
                    !add_point(planner, point, error))
                    return false;
    }
    return true;
}

static bool cross_knob(Planner *planner, const Filters *axes, Point point, Error *error) {
    const Family *family = planner->registry->items[point.index].family;
    const size_t count = family->knob == KNOB_BLOCK     ? axes->blocks.count
                         : family->knob == KNOB_THREADS ? axes->threads.count
                                                        : 1;
    point.device = family->device;
    point.threads = family->device == DEVICE_CPU ? 1 : 0;
    for (size_t i = 0; i < count; i++) {
        if (family->knob == KNOB_BLOCK) point.block = axes->blocks.items[i];
        if (family->knob == KNOB_THREADS) point.threads = axes->threads.items[i];
        if (!(point.device == DEVICE_GPU ? cross_gpu_modes(planner, axes, point, error)
                                         : add_point(planner, point, error)))
            return false;
    }
    return true;
}

static bool has_name(const char *list, const char *name) {
    Strings names = split_list(list);
    bool found = false;
    for (size_t i = 0; i < names.count; i++) found = found || strcmp(names.items[i].text, name) == 0;
    free(names.items);
    return found;
}

static bool line_takes(const PresetLine *line, const Family *family) {
    if (line->without && has_name(line->without, family->name)) return false;
    return !line->device || family->device == line->device;
}

// `name` is NULL for every variant that the line takes.
static bool cross_variants(Planner *planner, const Filters *axes, const char *name, const PresetLine *line,
                           Problem problem, Error *error) {
    for (size_t index = 0; index < planner->registry->count; index++) {
        const Variant *variant = &planner->registry->items[index];
        const Family *family = variant->family;
        const bool chosen = name ? strcasecmp(family->name, name) == 0 : line_takes(line, family);
        if (chosen && !family->is_guest && variant->op == problem.op && (variant->types & SET(problem.type)) &&
            !inventory_lacks(planner->machine, family) &&
            !cross_knob(planner, axes, (Point){.kind = KIND_POINT, .index = index, .problem = problem}, error))
            return false;
    }
    return true;
}

// A user kernel runs wherever `naive` or `omp` does: with the blocks that were typed, or else the line's that suit it.
static bool cross_user_variant(Planner *planner, const PresetLine *line, const Filters *axes, const UserVariant *user,
                               Problem problem, Error *error) {
    const Filters *typed = planner->settings->filters;
    const Variant *variant = &planner->registry->items[user->index];
    const bool chosen =
        line->variants ? has_name(line->variants, user_variant_model(user)) : line_takes(line, variant->family);
    if (!chosen || variant->op != problem.op || !(variant->types & SET(problem.type)) ||
        inventory_lacks(planner->machine, variant->family))
        return true;
    Filters own = *axes;
    own.blocks = (__typeof__(own.blocks)){0};
    FOR_EACH (block, &user->blocks) APPEND(&own.blocks, *block);
    FOR_EACH (block, &axes->blocks)
        if (!typed->blocks.count && line->blocks && user_variant_suits(user, *block)) APPEND(&own.blocks, *block);
    if (own.blocks.count == 0) APPEND(&own.blocks, user->block);
    const bool ok =
        cross_knob(planner, &own, (Point){.kind = KIND_POINT, .index = user->index, .problem = problem}, error);
    free(own.blocks.items);
    return ok;
}

static bool cross(Planner *planner, const PresetLine *line, const Filters *axes, Error *error) {
    Problem problem = {line->op};
    for (problem.type = TYPE_F32; problem.type < TYPE_COUNT; problem.type++) {
        for (size_t size = 0; size < axes->sizes.count && (axes->types & SET(problem.type)); size++) {
            if (!operation_shape(line->op, axes->sizes.items[size], &problem.shape, error)) return false;
            for (size_t i = 0; i == 0 || i < axes->variants.count; i++)
                if (!cross_variants(planner, axes, axes->variants.count ? axes->variants.items[i] : NULL, line, problem,
                                    error))
                    return false;
            for (size_t i = 0; i < planner->users->all.count; i++)
                if (!cross_user_variant(planner, line, axes, planner->users->all.items[i], problem, error))
                    return false;
        }
    }
    return true;
}

// Each axis is what the user typed, or else the line's, or else the default.
static bool add_line(Planner *planner, const PresetLine *line, Error *error) {
    const Filters *typed = planner->settings->filters;
    if (!(filters_ops(typed) & SET(line->op))) return true;

    const int cores = planner->machine->host.cores;
    char threads[128] = "";
    for (int count = 1; count < cores && line->thread_sweep; count *= 2)
        append_text(threads, sizeof threads, "%d,", count);
    append_text(threads, sizeof threads, "%d", cores);
    const ShortText default_block = block_text(operation(line->op)->default_block);
    const char *const lists[AXIS_COUNT] = {
        [AXIS_TYPE] = line->types,
        [AXIS_VARIANT] = line->variants,
        [AXIS_SIZE] = line->sizes,
        [AXIS_BLOCK] = line->blocks ? line->blocks : default_block.text,
        [AXIS_THREADS] = threads,
        [AXIS_CACHE] = line->caches ? line->caches : "cold",
        [AXIS_MEMORY] = line->memories ? line->memories : "pageable",
    };

    Filters axes = {0};
    bool ok = true;
    for (Axis axis = 0; axis < AXIS_COUNT && ok; axis++) {
        const char *list = typed->typed[axis] ? typed->typed[axis] : lists[axis];
        ok = !list || filters_add(&axes, axis, list, error);
    }
    ok = ok && cross(planner, line, &axes, error);
    filters_free(&axes);
    return ok;
}

static bool add_usual_sweep(Planner *planner, Op op, Error *error) {
    const Operation *entry = operation(op);
    const ShortText usual = size_text(entry->score_size);
    const String other_types = words_join(&type_words, entry->types & ~SET(TYPE_F32), ",");
    const SweepExtent extent = planner->settings->preset->extent;
    if (extent == EXTENT_QUICK)
        return add_line(planner, &(PresetLine){op, "f32", DEVICE_NONE, entry->sweep.quick_sizes}, error);
    // A type that is asked for replaces f32 in these, so the others are left to the longest preset.
    const PresetLine lines[] = {{op, "f32", DEVICE_NONE, entry->sweep.sizes},
                                {op, "f32", DEVICE_GPU, entry->sweep.gpu_sizes},
                                {op, "f32", DEVICE_GPU, usual.text, BLOCK_VARIANTS, entry->sweep.blocks}};
    for (size_t i = 0; i < COUNT(lines); i++)
        if (!add_line(planner, &lines[i], error)) return false;
    if (extent != EXTENT_FULL || !*other_types.text) return true;
    return add_line(planner, &(PresetLine){op, other_types.text, DEVICE_NONE, usual.text}, error);
}

static bool add_preset(Planner *planner, Error *error) {
    const Preset *preset = planner->settings->preset;
    for (size_t i = 0; i < preset->line_count; i++)
        if (!add_line(planner, &preset->lines[i], error)) return false;
    for (Op op = OP_GEMM; op < OP_COUNT; op++)
        if (operation(op)->sweep.sizes && !add_usual_sweep(planner, op, error)) return false;
    // The points that a machine's scores are made of, and then the tensor cores' figure that stands beside them.
    for (Op op = OP_GEMM; op < OP_COUNT; op++) {
        const ShortText size = size_text(operation(op)->score_size);
        for (Device device = DEVICE_CPU; device < DEVICE_COUNT && score_variant(device, op); device++)
            if (!add_line(planner, &(PresetLine){op, "f32", device, size.text, score_variant(device, op)}, error))
                return false;
    }
    const Filters *typed = planner->settings->filters;
    if (typed->types && !(typed->types & SET(TYPE_F16))) return true; // in another type, it would only be a large gemm
    const ShortText size = size_text((Size){{TENSOR_FIGURE_SIZE}, 1});
    return add_line(planner, &(PresetLine){OP_GEMM, "f16", DEVICE_GPU, size.text, TENSOR_FIGURE_VARIANT}, error);
}

// The ceilings that the device's points can be held against.
static void add_ceilings(Planner *planner, Device device, int gpu) {
    Plan *plan = planner->plan;
    const Gpu *card = &planner->machine->survey.gpus[gpu];
    const int capability = device == DEVICE_GPU ? card->card.capability : 0;
    Set types[UNIT_COUNT] = {0}; // a probe that is not of arithmetic has no unit and no type
    for (const Point *point = plan->items; point && point < plan->items + plan->count; point++) {
        if (point->kind != KIND_POINT || point->device != device) continue;
        const Type type = point->problem.type;
        const Code *code = planner->registry->items[point->index].code[type];
        types[UNIT_NONE] = SET(TYPE_NONE);
        types[UNIT_FMA] |= SET(type);
        if (code && code->uses_tensor_cores && card_has_tensor_cores(card->name, capability, type))
            types[code->splits ? UNIT_SPLIT : UNIT_TENSOR] |= SET(type);
    }
    const Probe *probes = registry_probes(device);
    for (size_t index = 0; probes[index].name; index++) {
        const Probe *probe = &probes[index];
        const int unit = probe->kind == PROBE_ARITHMETIC ? word_find(&unit_words, probe->name) : UNIT_NONE;
        if (!(types[unit] & SET(probe->type)) || probe->capability > capability) continue;
        APPEND(plan, (Point){KIND_CEILING, device, gpu, index, .problem.type = probe->type, .memory = probe->memory,
                             .threads = device == DEVICE_CPU ? planner->machine->host.cores : 0});
    }
}

typedef struct {
    double fields[7];
} SortKey;

// For each kind of worker, ceilings come first. Points of one problem run together, to share its inputs, and small
// problems run first, so that they predict the large ones. Otherwise points keep the order in which they were planned.
static SortKey sort_key(const Planner *planner, size_t position) {
    const Point *point = &planner->plan->items[position];
    const Problem problem = point->kind == KIND_POINT ? point->problem : (Problem){0};
    return (SortKey){{worker_kind_of(planner->registry, point), problem.op, problem.type,
                      problem.op ? problem_work(problem) : 0, (double)problem.shape.m, (double)problem.shape.n,
                      (double)position}};
}

static int compare_order(const void *left, const void *right, void *planner) {
    const SortKey a = sort_key(planner, *(const size_t *)left), b = sort_key(planner, *(const size_t *)right);
    for (size_t i = 0; i < COUNT(a.fields); i++)
        if (a.fields[i] != b.fields[i]) return a.fields[i] < b.fields[i] ? -1 : 1;
    return 0;
}

static void put_in_order(Planner *planner) {
    Plan *plan = planner->plan, sorted = {0};
    size_t *order = allocate(plan->count, sizeof *order);
    for (size_t i = 0; i < plan->count; i++) order[i] = i;
    qsort_r(order, plan->count, sizeof *order, compare_order, planner);
    for (size_t i = 0; i < plan->count; i++) APPEND(&sorted, plan->items[order[i]]);
    free(order);
    free(plan->items);
    *plan = sorted;
}

bool plan_make(Plan *plan, const Settings *settings, const Registry *registry, const UserVariants *users,
               const Inventory *machine, Error *error) {
    Planner planner = {plan, settings, registry, users, machine};
    const bool ok = add_preset(&planner, error);
    string_set_free(&planner.seen);
    if (!ok) return false;
    if (plan->count == 0) // such as f16 without a GPU
        return fail(error, EXIT_MISSING, "no variant that the filters choose can run here: `gemmlab list` shows why");
    if (!settings->method.once) {
        for (size_t i = 0; i < machine->gpus.count; i++) add_ceilings(&planner, DEVICE_GPU, machine->gpus.items[i]);
        add_ceilings(&planner, DEVICE_CPU, 0);
    }
    put_in_order(&planner);
    return true;
}
