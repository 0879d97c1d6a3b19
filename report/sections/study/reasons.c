#include "report/sections/study/reasons.h"

#include <math.h>

#include "report/model/roofline_bound.h"

// A ratio of two counts that is worth a mention, and a factor over the ideal that is a flaw.
static const double NOTABLE = 1.2, FLAWED = 1.9;

// Below this, too few warps are resident to hide the latency of memory.
static const double LOW_OCCUPANCY_PCT = 40;

bool has_traffic_counts(const RowPoint *point) { return point->row->excess_sector_factor > 0; }

static void add_if_lower(Lines *clauses, Language language, const char *format, double before, double after) {
    if (before > NOTABLE * after)
        lines_add(clauses, language, format, number_text(language, before).text, number_text(language, after).text);
}

String reasons_between(const RowPoint *slow, const RowPoint *fast, Language language) {
    const Row *a = slow->row, *b = fast->row;
    Lines clauses = {0};
    add_if_lower(&clauses, language, TR("global loads per multiply-add fall from %s to %s"), a->global_loads_per_fma,
                 b->global_loads_per_fma);
    add_if_lower(&clauses, language, TR("shared loads per multiply-add fall from %s to %s"), a->shared_loads_per_fma,
                 b->shared_loads_per_fma);
    add_if_lower(&clauses, language, TR("the sectors moved for each one needed fall from %s to %s"),
                 a->excess_sector_factor, b->excess_sector_factor);
    add_if_lower(&clauses, language, TR("the bank conflict factor falls from %s to %s"), a->bank_conflict_factor,
                 b->bank_conflict_factor);
    if (b->occupancy_pct > NOTABLE * a->occupancy_pct)
        lines_add(&clauses, language, TR("occupancy rises from %.0f%% to %.0f%%"), a->occupancy_pct, b->occupancy_pct);
    return listed_clauses(clauses, language);
}

void find_reasons(const RowPoint *slow, const RowPoint *fast, const char *from, const char *to, Language language,
                  Lines *lines) {
    String reasons = reasons_between(slow, fast, language);
    if (!*reasons.text && slow->row->shared_bytes == 0 && fast->row->shared_bytes > 0)
        reasons = stringf(
            "%s", tr(language, "shared memory comes into use, so a block can load a value once for all its threads"));
    if (*reasons.text && timing_compare(fast->time, slow->time) == TIME_FASTER)
        sentence_add(lines, language, TR("From %s to %s, %s."), from, to, reasons.text);
}

typedef struct {
    const SizeGroup *group;
    const RowPoint *point;
    const Row *row;
    Language language;
    bool reusable; // the problem has arithmetic enough for each byte that loads could be saved
} Evidence;

// Each test returns roughly how many times slower its obstacle makes the kernel, or 0, and if so adds its sentences.
typedef double Test(const Evidence *e, Lines *lines);

static double uncoalesced(const Evidence *e, Lines *lines) {
    if (!(e->row->excess_sector_factor >= FLAWED)) return 0;
    sentence_add(lines, e->language,
                 TR("Its accesses to global memory are not coalesced: a warp moves %s as many 32-byte sectors as it "
                    "needs. Neighbouring threads should touch neighbouring addresses."),
                 ratio_in_words(e->language, e->row->excess_sector_factor, 2).text);
    if (e->point->block.x < 16 && e->point->block.y > 1)
        sentence_add(lines, e->language, TR("A block this narrow spreads each warp over several rows."));
    return e->row->excess_sector_factor;
}

static double conflicting(const Evidence *e, Lines *lines) {
    if (!(e->row->bank_conflict_factor >= FLAWED)) return 0;
    sentence_add(
        lines, e->language,
        TR("Bank conflicts make its accesses to shared memory take %s as many passes as they need. Padding each "
           "row of a tile by one element usually cures that."),
        ratio_in_words(e->language, e->row->bank_conflict_factor, 2).text);
    return e->row->bank_conflict_factor;
}

static double unoccupied(const Evidence *e, Lines *lines) {
    const Row *row = e->row;
    // A kernel that keeps many outputs in registers hides latency with those, and needs few warps.
    if (!(row->occupancy_pct < LOW_OCCUPANCY_PCT) || row->registers >= 64) return 0;
    const double threads = (double)e->point->block.x * e->point->block.y;
    const double bytes = row->shared_bytes;
    sentence_add(lines, e->language,
                 TR("Its occupancy is only %.0f%%, which leaves too few warps to hide the latency of memory."),
                 row->occupancy_pct);
    if (threads > 0 && bytes > 128 * threads)
        sentence_add(lines, e->language,
                     TR("Each block takes %s KiB of shared memory, so few blocks fit on a multiprocessor."),
                     number_text(e->language, bytes / 1024).text);
    else if (threads > 0 && threads < 64)
        sentence_add(lines, e->language, TR("A larger block would raise it."));
    return LOW_OCCUPANCY_PCT / fmax(row->occupancy_pct, 1) + 1;
}

static double unshared(const Evidence *e, Lines *lines) {
    if (!e->reusable || !(has_traffic_counts(e->point) ? e->row->global_loads_per_fma >= 1 : e->row->shared_bytes == 0))
        return 0;
    if (has_traffic_counts(e->point))
        sentence_add(lines, e->language,
                     TR("Its loads from global memory come to %s for each multiply-add; tiles in shared memory would "
                        "save most of them."),
                     number_text(e->language, e->row->global_loads_per_fma).text);
    else
        sentence_add(lines, e->language,
                     TR("It uses no shared memory, so each thread loads its own operands from global memory."));
    return 1.2;
}

static double unblocked(const Evidence *e, Lines *lines) {
    if (!e->reusable || !(e->row->shared_loads_per_fma >= 0.4)) return 0;
    sentence_add(lines, e->language,
                 TR("Its loads from shared memory come to %s for each multiply-add; computing several outputs in each "
                    "thread would save most of them."),
                 number_text(e->language, e->row->shared_loads_per_fma).text);
    return 1.1;
}

// Without counts: a wider block puts more rows under one warp, if x runs over the rows.
static double seems_uncoalesced(const Evidence *e, Lines *lines) {
    if (has_traffic_counts(e->point) || e->row->shared_bytes != 0) return 0;
    const PointList blocks = group_settings(e->group, e->point->name);
    const RowPoint *widest = e->point;
    FOR_EACH (other, &blocks)
        if ((*other)->block.x > widest->block.x && (*other)->block.x <= 32) widest = *other;
    free(blocks.items);
    if (widest->time.ms < FLAWED * e->point->time.ms) return 0;
    sentence_add(
        lines, e->language,
        TR("With the wider block %s it takes %s as long, which suggests that neighbouring threads touch different "
           "rows, so that their accesses are not coalesced."),
        widest->row->block, ratio_in_words(e->language, widest->time.ms / e->point->time.ms, 2).text);
    return FLAWED;
}

// Without counts: shared memory should not make a kernel much slower than one that has none.
static double seems_conflicting(const Evidence *e, Lines *lines) {
    const RowPoint *plain = group_yardstick(e->group, "naive");
    if (has_traffic_counts(e->point) || !(e->row->shared_bytes > 0 && e->row->occupancy_pct >= LOW_OCCUPANCY_PCT) ||
        !(e->point->time.ms > FLAWED * point_ms(plain)))
        return 0;
    sentence_add(lines, e->language, TR("It uses shared memory and yet loses to %s, which suggests bank conflicts."),
                 point_mention(plain, e->language).text);
    return FLAWED;
}

static const char COALESCE[] = TR("give neighbouring threads neighbouring addresses"),
                  PAD[] = TR("pad the rows of its tiles");

static const struct {
    Test *test;
    bool is_flaw; // a mistake in the kernel, and not just a step of the ladder that it has yet to take
    Obstacle obstacle;
} tests[] = {
    {uncoalesced, true, {TR("uncoalesced access to global memory"), COALESCE}},
    {conflicting, true, {TR("bank conflicts in shared memory"), PAD}},
    {unoccupied, true, {TR("low occupancy"), TR("fit more warps on a multiprocessor")}},
    {seems_uncoalesced, true, {TR("probably uncoalesced access to global memory"), COALESCE}},
    {seems_conflicting, true, {TR("probably bank conflicts in shared memory"), PAD}},
    {unshared, false, {TR("repeated loads from global memory"), TR("keep tiles in shared memory")}},
    {unblocked, false, {TR("repeated loads from shared memory"), TR("compute several outputs in each thread")}},
};

static Evidence evidence_of(const Slice *slice, const SizeGroup *group, const RowPoint *point) {
    enum { REUSABLE_INTENSITY = 4 };
    return (Evidence){group, point, point->row, slice->view->language,
                      roofline_bound(slice->machine, point).intensity > REUSABLE_INTENSITY};
}

bool has_flaw(const Slice *slice, const SizeGroup *group, const RowPoint *point) {
    const Evidence evidence = evidence_of(slice, group, point);
    Lines unused = {0};
    bool found = false;
    for (size_t i = 0; i < COUNT(tests); i++)
        found = found || (tests[i].is_flaw && tests[i].test(&evidence, &unused) > 0);
    lines_free(&unused);
    return found && !roofline_bound(slice->machine, point).binds;
}

const Obstacle *find_obstacles(const Slice *slice, const SizeGroup *group, const RowPoint *point, Lines *lines) {
    enum { MENTIONED = 2 };
    const Evidence evidence = evidence_of(slice, group, point);
    Lines sentences[COUNT(tests)] = {0};
    double costs[COUNT(tests)];
    for (size_t i = 0; i < COUNT(tests); i++) costs[i] = tests[i].test(&evidence, &sentences[i]);

    const Obstacle *first = NULL;
    for (size_t turn = 0; turn < MENTIONED; turn++) {
        size_t worst = 0;
        for (size_t i = 1; i < COUNT(tests); i++)
            if (costs[i] > costs[worst]) worst = i;
        if (costs[worst] == 0) break;
        FOR_EACH (sentence, &sentences[worst]) APPEND(lines, new_string("%s", *sentence));
        if (!first) first = &tests[worst].obstacle;
        costs[worst] = 0;
    }
    for (size_t i = 0; i < COUNT(tests); i++) lines_free(&sentences[i]);
    return first;
}

void find_counters(const RowPoint *point, Language language, Lines *lines) {
    const Row *row = point->row;
    Lines clauses = {0};
    if (row->achieved_occupancy_pct >= 0)
        lines_add(&clauses, language, TR("an achieved occupancy of %.0f%%"), row->achieved_occupancy_pct);
    if (row->l1_hit_pct >= 0 && row->l2_hit_pct >= 0)
        lines_add(&clauses, language, TR("hit rates of %.0f%% in L1 and %.0f%% in L2"), row->l1_hit_pct,
                  row->l2_hit_pct);
    if (row->dram_bytes > 0)
        lines_add(&clauses, language, TR("DRAM traffic of %s the problem's size"),
                  times_text(language, row->dram_bytes / problem_bytes(point->problem)).text);
    if (*row->top_stall) sentence_add(&clauses, language, TR("`%s` as the commonest stall"), row->top_stall);
    if (clauses.count) sentence_add(lines, language, TR("Nsight Compute shows %s."), listed(clauses, language).text);
}
