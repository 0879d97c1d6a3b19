// Starts a trace, and reads it back: multiplies a node of the graph out into terms, and gathers those into runs.
#include <string.h>

#include "sim/host/state.h"
#include "sim/trace/graph.h"

enum { MAX_STEPS = 1 << 18, STEPS_TRIED = 8 };

typedef struct {
    int array;
    int64_t index;
    const Node *loaded, *reloaded;
} Factor;

typedef struct {
    double coefficient;
    Factor factors[MAX_FACTORS];
    const Node *multiplied;
    bool is_taken; // by a run
} TracedTerm;

// What is still to be multiplied out: a term so far, times a node.
typedef struct {
    TracedTerm term;
    Tag tag;
    const Node *loaded, *reloaded; // on the way to the node
} Branch;

typedef struct {
    const Tracer *tracer;
    LIST(Branch) branches;
    LIST(TracedTerm) terms;
    const Node *narrowest;
} Expansion;

// NULL for an element of an array.
static const Node *node_of(const Tracer *tracer, Tag tag) {
    return tag >= tracer->first_node ? &tracer->nodes.items[tag - tracer->first_node] : NULL;
}

static void note_type(Expansion *work, const Node *node) {
    const int bits = ptx_types[node->type].fraction_bits;
    if (!work->narrowest || bits < ptx_types[work->narrowest->type].fraction_bits) work->narrowest = node;
}

// Moves past the nodes that leave a value as it is, or only change its sign.
static const Node *pass_through(Expansion *work, Branch *branch) {
    for (const Node *node; (node = node_of(work->tracer, branch->tag)); branch->tag = node->inputs[0]) {
        if (node->kind == NODE_LOAD) branch->loaded = node;
        if (node->kind == NODE_RELOAD && !branch->reloaded) branch->reloaded = node;
        if (node->kind == NODE_CONVERT) note_type(work, node);
        if (node->kind == NODE_NEGATE) branch->term.coefficient *= -1;
        if (node->kind < NODE_LOAD || node->kind > NODE_NEGATE) return node;
    }
    return NULL;
}

// Multiplies a branch's term by its node, if that is a constant or a single factor.
static bool take_leaf(Expansion *work, Branch *branch) {
    const Node *node = pass_through(work, branch);
    if (node && node->kind == NODE_CONSTANT) return branch->term.coefficient *= node->constant, true;
    if (node && node->kind != NODE_UNWRITTEN && node->kind != NODE_OUTSIDE) return false;
    Factor factor = {0, 0, node ? node : branch->loaded, branch->reloaded}, *factors = branch->term.factors;
    const TracedArray *arrays = work->tracer->arrays;
    if (node) factor.array = node->kind == NODE_OUTSIDE ? FACTOR_OUTSIDE : FACTOR_UNWRITTEN;
    while (!node && branch->tag - arrays[factor.array].first >= arrays[factor.array].count) factor.array++;
    if (!node) factor.index = branch->tag - arrays[factor.array].first;
    if (factors[1].array != FACTOR_NONE) return false;
    factors[1] = factor.array < factors[0].array ? factors[0] : factor;
    if (factor.array < factors[0].array) factors[0] = factor;
    return true;
}

// One side of a product must be a leaf. The other is multiplied out in its turn.
static bool take_product(Expansion *work, TracedTerm term, const Node *node) {
    for (int side = 0; side < 2; side++) {
        Branch leaf = {term, node->inputs[side]};
        leaf.term.multiplied = node;
        if (take_leaf(work, &leaf)) return APPEND(&work->branches, (Branch){leaf.term, node->inputs[!side]}), true;
    }
    return false;
}

static bool take_branch(Expansion *work, Branch branch) {
    if (take_leaf(work, &branch)) return APPEND(&work->terms, branch.term), true;
    const Node *node = node_of(work->tracer, branch.tag);
    if (!node || node->kind < NODE_ADD) return false;
    if (!branch.term.multiplied && node->kind <= NODE_SUBTRACT) branch.term.multiplied = node;
    if (node->kind == NODE_MULTIPLY_ADD) APPEND(&work->branches, (Branch){branch.term, node->inputs[2]});
    if (node->kind >= NODE_MULTIPLY) return take_product(work, branch.term, node);
    APPEND(&work->branches, (Branch){branch.term, node->inputs[0]});
    if (node->kind == NODE_SUBTRACT) branch.term.coefficient *= -1;
    APPEND(&work->branches, (Branch){branch.term, node->inputs[1]});
    return true;
}

static int compare_terms(const void *left, const void *right) {
    const Factor *a = ((const TracedTerm *)left)->factors, *b = ((const TracedTerm *)right)->factors;
    const int64_t differences[] = {a[0].array - b[0].array, a[1].array - b[1].array, a[0].index - b[0].index,
                                   a[1].index - b[1].index};
    for (size_t i = 0; i < COUNT(differences); i++)
        if (differences[i]) return differences[i] < 0 ? -1 : 1;
    return 0;
}

// Zero times an undefined value may be a NaN, so that term stays.
static bool vanishes(const TracedTerm *term) {
    bool is_defined = true;
    for (int i = 0; i < MAX_FACTORS; i++)
        is_defined &= term->factors[i].array != FACTOR_UNWRITTEN && term->factors[i].array != FACTOR_OUTSIDE;
    return term->coefficient == 0 && is_defined;
}

// Sorts the terms, and adds up those that are alike.
static void simplify(Expansion *work) {
    TracedTerm *terms = work->terms.items;
    size_t kept = 0;
    qsort(terms, work->terms.count, sizeof *terms, compare_terms);
    for (size_t i = 0; i < work->terms.count; i++) {
        if (kept && compare_terms(&terms[kept - 1], &terms[i]) == 0)
            terms[kept - 1].coefficient += terms[i].coefficient;
        else if (!vanishes(&terms[i]))
            terms[kept++] = terms[i];
    }
    work->terms.count = kept;
}

// The length of the run that starts with two terms. With `takes`, no other run may have its terms.
static size_t follow_run(const Expansion *work, TracedTerm *first, const TracedTerm *second, bool takes) {
    size_t count = 0;
    for (TracedTerm *term = first; term && !term->is_taken && term->coefficient == first->coefficient; count++) {
        TracedTerm next = *term;
        term->is_taken = takes;
        if (second == first) return 1;
        for (int i = 0; i < MAX_FACTORS; i++)
            next.factors[i].index += second->factors[i].index - first->factors[i].index;
        term = bsearch(&next, work->terms.items, work->terms.count, sizeof next, compare_terms);
    }
    return count;
}

static SourceLine line_of(const Node *node) {
    SourceLine place = {.line = node ? node->line : 0};
    if (place.line) snprintf(place.file, sizeof place.file, "%s", node->file);
    return place;
}

static TermRun take_run(const Expansion *work, TracedTerm *first) {
    const TracedTerm *end = work->terms.items + work->terms.count, *second = first;
    size_t longest = 1;
    for (const TracedTerm *other = first + 1; other < end && other <= first + STEPS_TRIED; other++) {
        const bool alike =
            other->factors[0].array == first->factors[0].array && other->factors[1].array == first->factors[1].array;
        const size_t length = alike ? follow_run(work, first, other, false) : 0;
        if (length > longest) longest = length, second = other;
    }
    TermRun run = {first->coefficient, follow_run(work, first, second, true), .multiplied = line_of(first->multiplied)};
    for (int i = 0; i < MAX_FACTORS; i++) {
        const Factor *factor = &first->factors[i];
        run.factors[i] = (TracedFactor){factor->array, factor->index, second->factors[i].index - factor->index,
                                        line_of(factor->loaded), line_of(factor->reloaded)};
    }
    return run;
}

static void gather_runs(const Expansion *work, Trace *trace) {
    FOR_EACH (term, &work->terms) {
        if (term->is_taken || vanishes(term)) continue;
        if (trace->run_count == MAX_TERM_RUNS) {
            trace->terms_left_out++;
            continue;
        }
        const TermRun run = take_run(work, term);
        size_t place = trace->run_count++;
        for (; place > 0 && trace->runs[place - 1].count < run.count; place--)
            trace->runs[place] = trace->runs[place - 1];
        trace->runs[place] = run;
    }
}

void sim_trace_array(Simulator *simulator, const void *address, size_t count, size_t element_bytes) {
    SimDevice *device = &simulator->device;
    if (!device->tracer) {
        device->tracer = allocate(1, sizeof(Tracer));
        device->tracer->first_node = 1;
        APPEND(&device->tracer->nodes, (Node){.kind = NODE_OPAQUE});
    }
    Tracer *tracer = device->tracer;
    TracedArray *array = &tracer->arrays[tracer->array_count++];
    Region *region = regions_nearest(&device->memory.regions, (uintptr_t)address, 0);
    *array = (TracedArray){(uintptr_t)address, count, element_bytes, tracer->first_node,
                           region ? NULL : allocate(count + 1, sizeof(Tag))};
    for (size_t i = 0; i < count; i++) {
        if (region)
            region_mark(region, array->address - region->base + i * element_bytes, element_bytes, tracer->first_node++);
        else
            array->on_host[i] = tracer->first_node++;
    }
}

static Tag tag_at(const SimDevice *device, const TracedArray *array, size_t index) {
    if (array->on_host) return array->on_host[index];
    const Region *region = regions_nearest(&device->memory.regions, array->address, 0);
    Tag tag = 0;
    if (region)
        region_state(region, array->address - region->base + index * array->element_bytes, array->element_bytes, &tag);
    return tag;
}

Trace sim_trace_element(const Simulator *simulator, int array, size_t index) {
    Expansion work = {simulator->device.tracer};
    const Tag tag = tag_at(&simulator->device, &work.tracer->arrays[array], index);
    if (!tag) return (Trace){0};
    Trace trace = {line_of(node_of(work.tracer, tag)), .is_known = true};
    APPEND(&work.branches, (Branch){{1, {{FACTOR_NONE}, {FACTOR_NONE}}}, tag});
    for (size_t steps = 0; trace.is_known && work.branches.count > 0; steps++)
        trace.is_known = steps < MAX_STEPS && take_branch(&work, work.branches.items[--work.branches.count]);
    if (trace.is_known) {
        simplify(&work);
        gather_runs(&work, &trace);
    }
    if (work.narrowest) trace.narrowest = (PtxType)work.narrowest->type, trace.narrowed = line_of(work.narrowest);
    free(work.branches.items);
    free(work.terms.items);
    return trace;
}

size_t sim_trace_unloaded(const Simulator *simulator, int array) {
    const Tracer *tracer = simulator->device.tracer;
    const TracedArray *traced = &tracer->arrays[array];
    bool *is_loaded = allocate(traced->count + 1, sizeof(bool));
    size_t unloaded = traced->count;
    FOR_EACH (node, &tracer->nodes) {
        const size_t index = node->inputs[0] - traced->first;
        if (node->kind == NODE_LOAD && index < traced->count && !is_loaded[index]) is_loaded[index] = true, unloaded--;
    }
    free(is_loaded);
    return unloaded;
}

void sim_trace_block_loads(const Simulator *simulator, int array, size_t index, int source, bool *is_loaded) {
    const Tracer *tracer = simulator->device.tracer;
    const Tag tag = tag_at(&simulator->device, &tracer->arrays[array], index), first = tracer->arrays[source].first;
    if (tag < tracer->first_node) return;
    const size_t end = tag - tracer->first_node;
    size_t begin = 0;
    FOR_EACH (start, &tracer->block_starts) begin = *start <= end ? *start : begin;
    for (const Node *node = tracer->nodes.items + begin; node < tracer->nodes.items + end; node++)
        if (node->kind == NODE_LOAD && node->inputs[0] - first < tracer->arrays[source].count)
            is_loaded[node->inputs[0] - first] = true;
}
