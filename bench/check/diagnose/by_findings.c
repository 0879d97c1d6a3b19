// Puts the simulator's findings into words.
#include <string.h>

#include "bench/check/diagnose/causes.h"
#include "bench/check/diagnose/places.h"
#include "bench/user/host_run.h"
#include "bench/user/storage.h"

typedef struct {
    const Diagnosis *diag;
    const Case *one;
    const SimReport *report;
    Problem problem;
} FailedCase;

static FailedCase failed_case(const Diagnosis *diag, const Case *one) {
    return (FailedCase){diag, one, &one->run.seen.simulated, kernel_problem(&diag->entry->kernel, one->shape)};
}

static const char *verb(const FailedCase *failed, AccessKind access) {
    return tr(failed->diag->language, access == ACCESS_LOAD ? TR("reads") : TR("writes"));
}

// The library call that made an access, or else the thread.
static String accessor_text(const FailedCase *failed, const Finding *finding, const Site *site) {
    return *finding->text.text ? stringf("%s", finding->text.text) : thread_text(failed->diag, site);
}

static String access_text(const FailedCase *failed, const Finding *finding) {
    return stringf("%s %s %s", accessor_text(failed, finding, &finding->site).text, verb(failed, finding->site.access),
                   place_text(failed->diag, failed->problem, &finding->place, finding->place.offset).text);
}

static const Finding *find_stray(const FailedCase *failed, bool in_global) {
    for (const Finding *finding = failed->report->findings;
         finding < failed->report->findings + failed->report->finding_count; finding++)
        if (finding->kind == FINDING_OUT_OF_BOUNDS && (finding->place.space == SPACE_GLOBAL) == in_global)
            return finding;
    return NULL;
}

static void print_other_strays(const FailedCase *failed, const Finding *told) {
    for (const Finding *finding = told + 1; finding < failed->report->findings + failed->report->finding_count;
         finding++)
        if (finding->kind == FINDING_OUT_OF_BOUNDS)
            print_line(failed->diag, "Likewise, %s (%s).", access_text(failed, finding).text,
                       cite(failed->diag, finding->site.source).text);
}

static void tell_stray(const FailedCase *failed, const Finding *finding) {
    const Diagnosis *diag = failed->diag;
    tell_cause(diag, finding->site.source, "%s, and %s", access_text(failed, finding).text,
               place_extent_text(diag, failed->problem, &finding->place).text);
    if (finding->last_offset > finding->place.offset && finding->place.space != SPACE_GLOBAL)
        print_line(diag, "Other threads go as far as %s.",
                   place_text(diag, failed->problem, &finding->place, finding->last_offset).text);
    print_other_strays(failed, finding);
    if (finding->place.space == SPACE_SHARED && finding->place.size == failed->one->run.seen.result.shape.shared_bytes)
        print_line(diag, "Its size is the launch's third value, which counts bytes and not elements (%s).",
                   cite(diag, kernel_launch_line(&diag->entry->kernel)).text);
    if (failed->one->run.seen.right_when_zeroed && finding->site.access == ACCESS_LOAD)
        print_line(diag, "Those values reach no output, but the reads may crash it on a GPU.");
}

// The threads along x and y that have an element of the output, if it is plain which those are.
static bool find_edges(const FailedCase *failed, uint64_t launched[2], uint64_t edges[2]) {
    const GemmlabShape *shape = &failed->one->run.seen.result.shape;
    const MatrixShape covered = problem_geometry(failed->problem)
                                    .operands[operation_is_reduction(failed->problem.op) ? OPERAND_FIRST : OPERAND_OUT];
    const bool is_flat = !failed->diag->entry->kernel.traits.thread_y && !failed->diag->entry->kernel.traits.block_y;
    for (int axis = 0; axis < 2; axis++) launched[axis] = (uint64_t)shape->grid[axis] * shape->block[axis];
    edges[0] = !is_flat                                        ? covered.columns
               : launched[0] >= covered.rows * covered.columns ? covered.rows * covered.columns
                                                               : covered.rows;
    edges[1] = is_flat ? 1 : covered.rows;
    return failed->one->run.seen.result.launches == 1 && (is_flat || covered.rows == covered.columns);
}

static bool tell_past_edge(const FailedCase *failed, const Finding *finding) {
    const Diagnosis *diag = failed->diag;
    const unsigned *block = failed->one->run.seen.result.shape.block;
    uint64_t launched[2], edges[2], inside = 1;
    bool is_past = false, is_loose = true, has_spare = false;
    if (!find_edges(failed, launched, edges) || diag->entry->kernel.traits.static_shared ||
        diag->entry->kernel.traits.dynamic_shared)
        return false;
    for (int axis = 0; axis < 2; axis++) {
        is_past |= (uint64_t)finding->site.block[axis] * block[axis] + finding->site.thread[axis] >= edges[axis];
        has_spare |= launched[axis] > edges[axis] + 1;
        inside *= launched[axis] < edges[axis] ? launched[axis] : edges[axis];
        for (size_t i = 0; i < failed->report->finding_count; i++)
            is_loose &= failed->report->findings[i].furthest[axis] <= edges[axis];
    }
    if (!is_past) return false;
    if (is_loose && has_spare)
        tell_cause(diag, finding->site.source,
                   "the threads at index %zu get past the guard, though those beyond them do not: %s", (size_t)edges[0],
                   access_text(failed, finding).text);
    else
        tell_cause(diag, finding->site.source,
                   "%zu of its %zu threads are past the edge, and no guard stops this one: %s",
                   (size_t)(launched[0] * launched[1] - inside), (size_t)(launched[0] * launched[1]),
                   access_text(failed, finding).text);
    print_other_strays(failed, finding);
    print_line(diag, is_loose && has_spare ? TR("Look for <= where < is meant, or > where >= is.")
                                           : TR("Compare each index with its size before it is used."));
    return true;
}

// The same launch, with sums no longer than a block.
static void print_one_block(const FailedCase *failed) {
    UserKernel *kernel = &failed->diag->entry->kernel;
    if (!kernel->function->is_global || output_is_matrix(kernel->op) || !operation(kernel->op)->has_m) return;
    const Call call = case_call(failed->diag->entry, failed->one);
    const size_t side = search_shape(kernel, &call, TRIAL_ONE_BLOCK).n;
    const bool over_rows = problem_depth(kernel_problem(kernel, shape_for(kernel->op, 2, 3, 4))) == 2;
    const Shape shape =
        shape_for(kernel->op, over_rows ? side : failed->one->shape.m, over_rows ? failed->one->shape.n : side, 0);
    bool passes = false;
    if (call_passes(kernel, &call, shape, &passes, &(Error){0}) && passes)
        print_line(failed->diag, over_rows ? TR("It is right when one block covers all rows.")
                                           : TR("It is right when one block covers all columns."));
}

static void tell_race(const FailedCase *failed, const Finding *race) {
    const Diagnosis *diag = failed->diag;
    const bool both_write = race->site.access != ACCESS_LOAD && race->other.access != ACCESS_LOAD;
    const bool same_block = memcmp(race->site.block, race->other.block, sizeof race->site.block) == 0;
    const bool same_line = race->site.source.line == race->other.source.line;
    const String where =
        same_line ? stringf("%s", tr(diag->language, "the same line")) : cite(diag, race->other.source);
    tell_cause(diag, race->site.source, "%s, which %s %s at %s, and nothing orders the two",
               access_text(failed, race).text, thread_text(diag, &race->other).text, verb(failed, race->other.access),
               where.text);
    if (race->place.space == SPACE_SHARED && !both_write && !same_line)
        print_line(diag, "Between those lines, look for a missing __syncthreads(). One is needed after shared memory "
                         "is filled, and another before it is filled again.");
    else if (race->place.space == SPACE_SHARED && !both_write && operation_is_reduction(failed->problem.op))
        print_line(diag, "Each step of a tree needs a __syncthreads() after it, or within one warp a __syncwarp().");
    else if (race->place.space == SPACE_GLOBAL && operation_is_reduction(failed->problem.op))
        print_line(diag, "Threads add to one word at once. Use atomicAdd, or let each block store a sum of its own.");
    else if (both_write && race->place.space == SPACE_GLOBAL && failed->one->run.seen.error_map.unwritten)
        print_line(diag,
                   "Blocks store over each other's elements, and leave others unwritten. Check the store's index.");
    else if (!same_block && both_write)
        print_line(diag, "Blocks store over each other's elements, and the last one wins. Give each element to one "
                         "thread, or zero the output and use atomicAdd.");
    else
        print_line(diag, "Give each element to one thread, or add to it with atomicAdd.");
    if (race->place.space == SPACE_GLOBAL) print_one_block(failed);
}

static void tell_undefined(const FailedCase *failed, const Finding *finding) {
    const Diagnosis *diag = failed->diag;
    const Site *left = &failed->report->early_exit, *read = &finding->other;
    const String what = place_text(diag, failed->problem, &finding->place, finding->place.offset),
                 who = thread_text(diag, read);
    if (finding->place.space == SPACE_SHARED && left->source.line) {
        tell_cause(diag, left->source,
                   "threads that return here never fill their part of shared memory, and %s then reads %s at %s",
                   who.text, what.text, cite_beside(diag, read->source, left->source).text);
        print_line(diag, "No barrier is missing. Let every thread load and wait, with 0 for an element past the edge, "
                         "and guard only the store.");
    } else if (finding->place.space == SPACE_REGISTER) {
        tell_cause(diag, read->source, "%s uses a variable that was never given a value", who.text);
    } else {
        tell_cause(diag, read->source, "%s reads %s, which nobody wrote", accessor_text(failed, finding, read).text,
                   what.text);
    }
}

static void tell_stop(const FailedCase *failed, const Finding *finding) {
    const Diagnosis *diag = failed->diag;
    const SourceLine line = finding->site.source;
    const String who = thread_text(diag, &finding->site);
    switch (finding->kind) {
    case FINDING_BAD_ADDRESS:
        tell_cause(diag, line, "%s %s an address outside any buffer of the GPU's",
                   accessor_text(failed, finding, &finding->site).text, verb(failed, finding->site.access));
        break;
    case FINDING_MISALIGNED:
        tell_cause(diag, line, "%s, %u bytes at once, at an address that is not a multiple of that",
                   access_text(failed, finding).text, finding->place.bytes);
        break;
    case FINDING_BARRIER:
        tell_cause(diag, line, "%s waits at this barrier while %s waits at the one at %s", who.text,
                   thread_text(diag, &finding->other).text, cite(diag, finding->other.source).text);
        print_line(diag, "All threads of a block must reach the same __syncthreads(), so move it out of the branch.");
        break;
    case FINDING_ENDLESS: tell_cause(diag, line, "%s never leaves this loop", who.text); break;
    case FINDING_ASSERTION:
        tell_cause(diag, line, "the assertion `%s` fails in %s", finding->text.text, who.text);
        break;
    default: tell_cause(diag, line, "%s stops the kernel with a trap", who.text);
    }
}

// A finding that is earlier in this order may cause the later ones, so only the first is printed.
bool diagnose_by_findings(const Diagnosis *diag, const Case *one, Departure departure) {
    static const FindingKind order[] = {
        FINDING_ASSERTION,        FINDING_TRAP,        FINDING_BARRIER,    FINDING_RACE,    FINDING_UNDEFINED_ADDRESS,
        FINDING_UNDEFINED_BRANCH, FINDING_BAD_ADDRESS, FINDING_MISALIGNED, FINDING_ENDLESS, FINDING_UNDEFINED_OUTPUT};
    const FailedCase failed = failed_case(diag, one);
    const Finding *in_variable = find_stray(&failed, false), *in_global = find_stray(&failed, true);
    if (in_variable) return tell_stray(&failed, in_variable), true;
    if (in_global && tell_past_edge(&failed, in_global)) return true;
    if (in_global && (departure == DEPARTURE_RAGGED || in_global->site.access != ACCESS_LOAD) &&
        !report_find(failed.report, FINDING_ENDLESS)) {
        tell_stray(&failed, in_global);
        if (departure == DEPARTURE_RAGGED)
            print_line(diag, "The last tile overhangs the edge. Compare each index with its size before it is used.");
        return true;
    }
    for (size_t i = 0; i < COUNT(order); i++) {
        const Finding *finding = report_find(failed.report, order[i]);
        if (!finding) continue;
        if (order[i] == FINDING_RACE)
            tell_race(&failed, finding);
        else if (order[i] >= FINDING_UNDEFINED_OUTPUT)
            tell_undefined(&failed, finding);
        else
            tell_stop(&failed, finding);
        return true;
    }
    return false;
}

bool diagnose_by_stray_access(const Diagnosis *diag, const Case *one) {
    const FailedCase failed = failed_case(diag, one);
    const Finding *finding = find_stray(&failed, true);
    if (finding && !tell_past_edge(&failed, finding)) tell_stray(&failed, finding);
    return finding;
}
