// All that comes before a sweep's first point.
#include <string.h>

#include "bench/sweep/resume.h"
#include "bench/sweep/selection.h"
#include "bench/sweep/sweep.h"
#include "core/library_cell.h"

// The names of the chosen variants that a component keeps from running, each once, with commas between.
static String names_affected(const Sweep *sweep, const Component *component) {
    String names = {""};
    StringSet seen = {0};
    FOR_EACH (variant, &sweep->registry) {
        const char *name = variant->family->name;
        if (!selection_allows(sweep->settings->filters, variant) ||
            inventory_obstacle(&sweep->machine, variant->family) != component || string_set_has(&seen, name))
            continue;
        string_set_add(&seen, name);
        string_join(&names, ", ", name);
    }
    string_set_free(&seen);
    return names;
}

// What is missing switches off its own variants, with one line to say so, unless they were asked for by name.
static bool report_missing(const Sweep *sweep, Error *error) {
    const Inventory *machine = &sweep->machine;
    FOR_EACH (component, &machine->components) {
        const String affected = names_affected(sweep, component);
        if (!*affected.text) continue;
        const bool by_choice = component->why_not.status == EXIT_USAGE;
        if (component->falls_back)
            say(error->language, "The rows of %s will be `skipped`: %s.", affected.text, component->why_not.message);
        else if (sweep->settings->filters->variants.count)
            return fail(error, by_choice ? EXIT_USAGE : EXIT_MISSING,
                        "%s cannot run: %s. `gemmlab list` shows what can.", affected.text, component->why_not.message);
        else if (!by_choice)
            say(error->language, "Leaving out %s: %s.",
                component->library ? affected.text : tr(error->language, "the GPU variants"),
                component->why_not.message);
    }
    FOR_EACH (failure, &machine->failed_gpus)
        say(error->language, "Leaving out %s: %s.", tr(error->language, "one GPU"), failure->message);
    if (machine->gpus.count && !machine->survey.has_nvml)
        say(error->language, "Leaving out %s: %s.", tr(error->language, "clocks, throttling and energy"),
            tr(error->language, "NVML was not found; it comes with the NVIDIA driver's utilities"));
    return true;
}

static void report_held_back(const Inventory *machine, Language language) {
    FOR_EACH (component, &machine->components) {
        const char *widest = held_below(component->description.text);
        if (widest) say(language, HELD_BACK_WARNING, widest);
    }
}

// Says so if a list that the user typed changes no point.
static void report_unused(const Sweep *sweep, Language language) {
    Set used = SET(AXIS_OP) | SET(AXIS_TYPE) | SET(AXIS_VARIANT) | SET(AXIS_SIZE);
    FOR_EACH (point, &sweep->plan) {
        if (point->kind != KIND_POINT) continue;
        const Knob knob = sweep->registry.items[point->index].family->knob;
        if (knob != KNOB_NONE) used |= SET(knob == KNOB_BLOCK ? AXIS_BLOCK : AXIS_THREADS);
        if (point->device == DEVICE_GPU) used |= SET(AXIS_CACHE) | SET(AXIS_MEMORY);
    }
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        if (sweep->settings->filters->typed[axis] && !(used & SET(axis)))
            say(language, "--%s has no effect on the variants in this sweep.", axis_name(axis));
    if (sweep->settings->method.energy && !(used & SET(AXIS_CACHE))) // which, like it, is for a GPU
        say(language, "--%s has no effect on the variants in this sweep.", "energy");
    if (sweep->settings->counters && !(used & SET(AXIS_CACHE)))
        say(language, "--%s has no effect on the variants in this sweep.", "counters");
}

typedef struct {
    char *key;
    const Row *row;
} Finished;

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const Finished *)a)->key, ((const Finished *)b)->key);
}

// Takes the points that already have a row out of the plan, and learns from those rows as if it had just made them.
static void drop_finished(Sweep *sweep, const RowSet *earlier) {
    const size_t count = earlier->rows.count, planned = sweep->plan.count;
    Finished *finished = allocate(count, sizeof *finished);
    for (size_t i = 0; i < count; i++)
        finished[i] = (Finished){row_key_in_run(&earlier->rows.items[i]), &earlier->rows.items[i]};
    qsort(finished, count, sizeof *finished, compare_keys);

    sweep->plan.count = 0;
    for (size_t i = 0; i < planned; i++) {
        const Point point = sweep->plan.items[i];
        const Row row = row_of_point(&sweep->rows, &point);
        const Finished wanted = {row_key_in_run(&row)},
                       *found = bsearch(&wanted, finished, count, sizeof wanted, compare_keys);
        free(wanted.key);
        if (found)
            sweep_learn(sweep, &point, found->row);
        else
            sweep->plan.items[sweep->plan.count++] = point;
    }
    sweep->done_before = planned - sweep->plan.count;
    for (size_t i = 0; i < count; i++) free(finished[i].key);
    free(finished);
}

static bool add_user_variants(Sweep *sweep, const RowSet *earlier, Error *error) {
    if (sweep->settings->kernels.count == 0) return true;
    if (!user_variants_open(&sweep->users, &sweep->supervisor, sweep->settings, &sweep->registry, error)) return false;
    sweep->narrowed = *sweep->settings;
    sweep->narrowed.filters = &sweep->users.filters;
    sweep->settings = &sweep->narrowed;
    return user_variants_check_rows(&sweep->users, earlier, error);
}

bool sweep_open(Sweep *sweep, const Settings *settings, const char *text, const RowSet *earlier, Error *error) {
    *sweep = (Sweep){.settings = settings};
    if (!supervisor_open(&sweep->supervisor, error) || !registry_load(&sweep->registry, error) ||
        !add_user_variants(sweep, earlier, error) ||
        !selection_check(sweep->settings->filters, &sweep->registry, error) ||
        !inventory_take(&sweep->machine, &sweep->supervisor, &sweep->registry, sweep->settings, error) ||
        !resume_check_machine(earlier, &sweep->machine, error) || !report_missing(sweep, error) ||
        !plan_make(&sweep->plan, sweep->settings, &sweep->registry, &sweep->users, &sweep->machine, error))
        return false;
    report_held_back(&sweep->machine, error->language);
    report_unused(sweep, error->language);
    const char *no_ranges = inventory_lacks_nvtx(error->language);
    if (no_ranges && settings->method.once && sweep->machine.gpus.count) say(error->language, "Note: %s.", no_ranges);
    sweep->forecast = forecast_new(&sweep->registry);
    row_maker_start(&sweep->rows, &sweep->registry, &sweep->users, &sweep->machine, text, settings->method.seed,
                    earlier->rows.items);
    drop_finished(sweep, earlier);
    // The file may have rows that the plan now lacks, such as those of a library that has since gone.
    sweep->rows.common.planned = (double)(earlier->rows.count + sweep->plan.count);
    return true;
}

void sweep_print(Sweep *sweep, Language language) {
    size_t points = 0;
    FOR_EACH (point, &sweep->plan) {
        const Row row = row_of_point(&sweep->rows, point);
        printf("%s", row_label(&row).text);
        printf(point->device == DEVICE_GPU && sweep->machine.gpus.count > 1 ? " device=%d\n" : "\n", point->gpu);
        points += point->kind == KIND_POINT;
    }
    fflush(stdout);
    say(language, "Points: %zu. Ceilings: %zu. Nothing was measured.", points, sweep->plan.count - points);
}

int sweep_close(Sweep *sweep) {
    supervisor_close(&sweep->supervisor);
    row_maker_free(&sweep->rows);
    forecast_free(&sweep->forecast);
    inventory_free(&sweep->machine);
    string_set_free(&sweep->refusals_said);
    free(sweep->plan.items);
    free(sweep->registry.items);
    user_variants_close(&sweep->users);
    return sweep->supervisor.interrupted_by;
}
