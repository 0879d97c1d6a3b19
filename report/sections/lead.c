#include "report/sections/lead.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "report/model/roofline_bound.h"

// A ratio nearer to 1 than this is no difference.
static const double DIFFERENT = 1.04;

Lead lead_of(const Rankings *rankings, Device device) {
    for (Op op = OP_NONE; op < OP_COUNT; op++) {
        const Ranking *ranking = &rankings->of[device][op];
        if (ranking->standings.count < 2) continue;
        const Standing *leader = ranking->standings.items, *rival = leader + 1;
        while (rival + 1 < leader + ranking->standings.count &&
               strcasecmp(machine_model(rival->machine, device), machine_model(leader->machine, device)) == 0)
            rival++;
        return (Lead){rankings, ranking, leader, rival};
    }
    return (Lead){0};
}

static String described(const Machine *machine, const Machine *other, Device device) {
    const char *model = machine_model(machine, device);
    if (strstr(machine->label.text, model) || strcasecmp(model, machine_model(other, device)) == 0)
        return machine->label;
    return stringf("%s (%s)", machine->label.text, model);
}

void lead_state(Lead lead, Lines *lines) {
    if (!lead.ranking) return;
    const Language language = lead.rankings->fleet->view.language;
    const Device device = lead.ranking->device;
    const String basis =
        lead.ranking->op ? trf(language, "In %s on the %s", word_name(&op_words, lead.ranking->op), device_name(device))
                         : trf(language, "By the %s score", device_name(device));
    const String leader = described(lead.leader->machine, lead.rival->machine, device),
                 rival = described(lead.rival->machine, lead.leader->machine, device);
    const size_t count = lead.ranking->standings.count;
    if (count > 2 && lead.leader[count - 1].place == 1)
        lines_add(lines, language, TR("%s, all the machines tie."), basis.text);
    else if (timing_compare(lead.leader->time, lead.rival->time) == TIME_SAME)
        lines_add(lines, language, TR("%s, %s and %s tie: their difference is within the noise."), basis.text,
                  leader.text, rival.text);
    else
        lines_add(lines, language, count > 2 ? TR("%s, %s comes first, and is %s %s.") : TR("%s, %s is %s %s."),
                  basis.text, leader.text, speed_phrase(language, lead.leader->time, lead.rival->time).text,
                  rival.text);
}

// The leader's gain in the points that lie under one of the two ceilings.
typedef struct {
    Mean own, theirs;
    Lines ops;
} Side;

static double side_gain(const Side *side) {
    return side->own.count ? mean_time(side->theirs).ms / mean_time(side->own).ms : 1;
}

// The score's points, or else the ranked operation's. `sides` is indexed by whether memory's ceiling is the lower.
static void sort_points(Lead lead, Side *sides) {
    const Device device = lead.ranking->device;
    const Machine *machine = lead.leader->machine;
    Set named[2] = {0};
    FOR_EACH (point, &machine->all) {
        const Op op = point->problem.op;
        if (point->row->device != device || !point_is_timed(point)) continue;
        if (lead.ranking->op ? op != lead.ranking->op : point != score_point(machine, device, op, lead.rankings->mode))
            continue;
        const RowPoint *twin = points_find(&lead.rival->machine->all, point);
        if (!point_is_timed(twin)) continue;
        const bool memory = roofline_bound(machine, point).memory;
        mean_add(&sides[memory].own, point, point_kernel_time(point));
        mean_add(&sides[memory].theirs, twin, point_kernel_time(twin));
        if (!(named[memory] & SET(op))) APPEND(&sides[memory].ops, new_string("%s", word_name(&op_words, op)));
        named[memory] |= SET(op);
    }
}

static String ratio_phrase(Language language, double ratio) {
    if (fmax(ratio, 1 / ratio) < DIFFERENT) return stringf("%s", tr(language, "the same"));
    return stringf(ratio > 1 ? tr(language, "%s higher") : tr(language, "%s lower"),
                   ratio_in_words(language, fmax(ratio, 1 / ratio), 3).text);
}

void lead_explain(Lead lead, Lines *lines) {
    if (!lead.ranking || timing_compare(lead.leader->time, lead.rival->time) == TIME_SAME) return;
    const Language language = lead.rankings->fleet->view.language;
    const Ceilings *own = &lead.leader->machine->ceilings[lead.ranking->device],
                   *theirs = &lead.rival->machine->ceilings[lead.ranking->device];
    const double ratios[2] = {own->gflops[UNIT_FMA][TYPE_F32] / theirs->gflops[UNIT_FMA][TYPE_F32],
                              own->gbps / theirs->gbps};
    if (!isnormal(ratios[0]) || !isnormal(ratios[1])) return;
    Side sides[2] = {0};
    sort_points(lead, sides);
    const bool arithmetic = ratios[0] > DIFFERENT && side_gain(&sides[0]) > DIFFERENT;
    const bool memory = ratios[1] > DIFFERENT && side_gain(&sides[1]) > DIFFERENT;
    const char *verdict = memory && arithmetic ? TR("Memory and arithmetic both explain the lead")
                          : memory             ? TR("Memory bandwidth explains the lead")
                          : arithmetic         ? TR("Arithmetic explains the lead")
                                               : TR("The ceilings do not explain the lead");
    lines_add(lines, language, TR("%s: on %s the bandwidth is %s, and the arithmetic ceiling is %s."),
              tr(language, verdict), lead.leader->machine->label.text, ratio_phrase(language, ratios[1]).text,
              ratio_phrase(language, ratios[0]).text);
    const double contrast = side_gain(&sides[0]) / side_gain(&sides[1]);
    const bool sides_differ = sides[0].own.count && sides[1].own.count && fmax(contrast, 1 / contrast) > DIFFERENT;
    for (int i = 1; i >= 0; i--) {
        const String ops = listed(sides[i].ops, language);
        if (sides_differ)
            lines_add(lines, language,
                      i ? TR("Where memory sets the ceiling (%s), %s is %s %s.")
                        : TR("Where arithmetic sets it (%s), %s is %s %s."),
                      ops.text, lead.leader->machine->label.text,
                      speed_phrase(language, mean_time(sides[i].own), mean_time(sides[i].theirs)).text,
                      lead.rival->machine->label.text);
    }
}

void lead_reconcile(Lead lead, Lines *lines) {
    if (!lead.ranking || lead.ranking->op || timing_compare(lead.leader->time, lead.rival->time) == TIME_SAME) return;
    const Language language = lead.rankings->fleet->view.language;
    double most = 0;
    for (const Ranking *ranking = lead.ranking + OP_GEMM; ranking < lead.ranking + OP_COUNT; ranking++) {
        const Standing *own = ranking_find(ranking, lead.leader->machine),
                       *theirs = ranking_find(ranking, lead.rival->machine);
        if (own && theirs) most = fmax(most, own->rate / theirs->rate);
    }
    if (most > 0 && lead.leader->rate / lead.rival->rate > DIFFERENT * most)
        lines_add(lines, language,
                  TR("Over all the points of an operation the lead is at most %s, because those include small sizes "
                     "and simple variants that stay far from any ceiling, while a score takes one fast variant at one "
                     "large size."),
                  times_text(language, most).text);
}
