#include "report/sections/outliers.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/reason.h"
#include "core/stats.h"

static const double BEHIND = 0.10;

typedef struct {
    double clock_mhz; // the median over its points, or NAN
    size_t throttled, shared;
    const char *throttle; // the reasons at one of the throttled points
} Health;

static Health health_of(const Machine *machine) {
    Health health = {.clock_mhz = NAN, .throttle = ""};
    LIST(double) clocks = {0};
    FOR_EACH (member, &machine->all) {
        const Row *row = member->row;
        if (row->device != DEVICE_GPU) continue;
        if (row->clock_mhz > 0) APPEND(&clocks, row->clock_mhz);
        health.throttled += *row->throttle || (flags_parse(row->flags) & SET(FLAG_THROTTLED));
        health.shared += row->other_processes > 0 || (flags_parse(row->flags) & SET(FLAG_SHARED_GPU));
        if (*row->throttle) health.throttle = row->throttle;
    }
    if (clocks.count) health.clock_mhz = summarise(clocks.items, clocks.count).median;
    free(clocks.items);
    return health;
}

static void compare_text(String *list, Language language, const char *what, const char *own, const char *theirs) {
    if (*own && *theirs && strcasecmp(own, theirs) != 0)
        string_join(list, "; ", trf(language, "%s %s against %s", what, own, theirs).text);
}

static String differences(const Machine *machine, const Machine *peer, Language language) {
    const Health own = health_of(machine), theirs = health_of(peer);
    const Row *a = machine->about[DEVICE_GPU], *b = peer->about[DEVICE_GPU];
    String list = {""};
    if (own.throttled > theirs.throttled) {
        string_join(&list, "; ",
                    trf(language, "throttled points: %zu against %zu", own.throttled, theirs.throttled).text);
        if (*own.throttle) string_join(&list, " ", stringf("(%s)", own.throttle).text);
    }
    if (fabs(own.clock_mhz / theirs.clock_mhz - 1) > 0.02)
        string_join(&list, "; ", trf(language, "clock %.0f MHz against %.0f", own.clock_mhz, theirs.clock_mhz).text);
    if (own.shared > theirs.shared) string_join(&list, "; ", tr(language, "other processes on the GPU"));
    compare_text(&list, language, "PCIe", a->pcie, b->pcie);
    compare_text(&list, language, tr(language, "driver"), a->driver, b->driver);
    compare_text(&list, language, tr(language, "toolkit"), a->toolkit, b->toolkit);
    compare_text(&list, language, tr(language, "build"), a->build, b->build);
    compare_text(&list, language, "gemmlab", a->version, b->version);
    return *list.text ? list : stringf("%s", tr(language, "nothing that was recorded"));
}

static const char *model_of(const Standing *standing) { return standing->machine->about[DEVICE_GPU]->gpu; }

static int by_model_then_speed(const void *left, const void *right) {
    const Standing *a = *(const Standing *const *)left, *b = *(const Standing *const *)right;
    const int order = strcasecmp(model_of(a), model_of(b));
    return order ? order : (a > b) - (a < b);
}

static void describe_outlier(Lines *lines, Language language, Op op, const Standing *slow, const Standing *peer) {
    lines_add(lines, language,
              TR("%s is %s behind other machines with the same GPU (%s, %s). What differs from %s: %s."),
              slow->machine->label.text, percent_text(language, 1 - slow->rate / peer->rate).text, model_of(slow),
              op ? word_name(&op_words, op) : tr(language, "score"), peer->machine->label.text,
              differences(slow->machine, peer->machine, language).text);
}

// Each machine is set against the median of the others of its model, so that one fast card does not make the rest
// outliers.
static void find_in(const Ranking *ranking, const Fleet *fleet, bool *is_named, Lines *lines) {
    const size_t count = ranking->standings.count;
    const Standing **sorted = allocate(count, sizeof(const Standing *));
    for (size_t i = 0; i < count; i++) sorted[i] = &ranking->standings.items[i];
    qsort(sorted, count, sizeof(const Standing *), by_model_then_speed);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcasecmp(model_of(sorted[end]), model_of(sorted[first])) == 0) end++;
        for (size_t i = first + 1; i < end && *model_of(sorted[i]); i++) {
            const size_t middle = first + (end - first - 2) / 2;
            const Standing *slow = sorted[i], *peer = sorted[middle + (middle >= i)];
            bool *known = &is_named[slow->machine - fleet->machines.items];
            if (*known || slow->rate >= (1 - BEHIND) * peer->rate ||
                timing_compare(slow->time, peer->time) != TIME_SLOWER)
                continue;
            *known = true;
            describe_outlier(lines, fleet->view.language, ranking->op, slow, peer);
        }
    }
    free(sorted);
}

Lines outliers_of(const Rankings *rankings) {
    Lines lines = {0};
    bool *is_named = allocate(rankings->fleet->machines.count, sizeof *is_named);
    for (Op op = OP_NONE; op < OP_COUNT; op++)
        find_in(&rankings->of[DEVICE_GPU][op], rankings->fleet, is_named, &lines);
    free(is_named);
    return lines;
}
