#include "bench/worker/user_kernel/traced_operands.h"

#include "bench/worker/measure/storage.h"
#include "core/list.h"

// The output's starting value, where it lies apart, follows the operands.
enum { ARRAY_START = OPERAND_COUNT };

static bool traces_start(const Buffers *buffers) {
    return buffers->storage[BUFFER_START].lines > 0 && operation(buffers->problem.op)->accumulates;
}

static Storage storage_of(const Buffers *buffers, int array) {
    return buffers->storage[array == ARRAY_START ? BUFFER_START : array];
}

void traced_operands_mark(Simulator *simulator, const Job *job, const Buffers *buffers) {
    const void *const addresses[] = {job->first, job->second, job->out, job->scratch};
    for (int array = 0; array < OPERAND_COUNT + traces_start(buffers); array++) {
        const Storage storage = storage_of(buffers, array);
        sim_trace_array(simulator, addresses[array], addresses[array] ? storage.lines * storage.pitch : 0,
                        type_size(storage.type));
    }
}

// The factor of one term of a run. An output whose starting value lies apart has none of its own.
static TracedFactor factor_at(const Buffers *buffers, TracedFactor factor, size_t term) {
    const int array = factor.array;
    const size_t stored = (size_t)(factor.index + factor.step * (int64_t)term);
    size_t dense = 0;
    if (array > ARRAY_START) return factor;
    const Operand operand = array == ARRAY_START ? OPERAND_OUT : (Operand)array;
    if (array == OPERAND_OUT && traces_start(buffers))
        factor.array = FACTOR_UNWRITTEN;
    else if (storage_dense_index(storage_of(buffers, array), buffers->problem, operand, stored, &dense))
        factor.array = (int)(operand == OPERAND_OUT && buffers->is_in_place ? OPERAND_SECOND : operand);
    else
        factor.array = FACTOR_OUTSIDE;
    factor.index = (int64_t)dense;
    factor.step = 0;
    return factor;
}

static bool continues(const Buffers *buffers, const TermRun *stored, size_t term, TermRun *part) {
    int64_t steps[MAX_FACTORS];
    for (int i = 0; i < MAX_FACTORS; i++) {
        const TracedFactor next = factor_at(buffers, stored->factors[i], term), *first = &part->factors[i];
        steps[i] = part->count == 1 ? next.index - first->index : first->step;
        if (next.array != first->array || next.index != first->index + steps[i] * (int64_t)part->count) return false;
    }
    for (int i = 0; i < MAX_FACTORS; i++) part->factors[i].step = steps[i];
    return true;
}

// Equal steps through a buffer need not be equal steps through its matrix, so a run may break into several.
static void add_parts(const Buffers *buffers, const TermRun *stored, Trace *trace) {
    size_t term = 0;
    while (term < stored->count && trace->run_count < MAX_TERM_RUNS) {
        TermRun part = *stored;
        for (int i = 0; i < MAX_FACTORS; i++) part.factors[i] = factor_at(buffers, stored->factors[i], term);
        for (part.count = 1; ++term < stored->count && continues(buffers, stored, term, &part);) part.count++;
        if (part.factors[0].array > part.factors[1].array) {
            const TracedFactor later = part.factors[0];
            part.factors[0] = part.factors[1];
            part.factors[1] = later;
        }
        trace->runs[trace->run_count++] = part;
    }
    trace->terms_left_out += stored->count - term;
}

static size_t stored_index(const Buffers *buffers, Operand operand, size_t dense) {
    const size_t columns = problem_row_length(buffers->problem, operand);
    return storage_index(buffers->storage[operand], dense / columns, dense % columns);
}

// The runs of all the partial sums, as far as there is room for them.
static Trace read_partial_sums(const Simulator *simulator, size_t count) {
    Trace total = sim_trace_element(simulator, OPERAND_OUT, 0);
    for (size_t i = 1; i < count && !total.terms_left_out; i++) {
        const Trace part = sim_trace_element(simulator, OPERAND_OUT, i);
        total.is_known &= part.is_known;
        total.terms_left_out = part.terms_left_out + (total.run_count + part.run_count > MAX_TERM_RUNS);
        for (size_t j = 0; j < part.run_count && total.run_count < MAX_TERM_RUNS; j++)
            total.runs[total.run_count++] = part.runs[j];
    }
    return total;
}

Trace traced_operands_read(const Simulator *simulator, const Buffers *buffers, size_t element) {
    if (buffers->storage[OPERAND_OUT].has_partial_sums)
        return read_partial_sums(simulator, buffers->storage[OPERAND_OUT].lines);
    const Trace stored = sim_trace_element(simulator, OPERAND_OUT, stored_index(buffers, OPERAND_OUT, element));
    if (!buffers_are_converted(buffers)) return stored;
    Trace trace = stored;
    trace.run_count = 0;
    for (size_t i = 0; i < stored.run_count; i++) add_parts(buffers, &stored.runs[i], &trace);
    return trace;
}

// Whether the element's block has loaded all of a factor's elements from `first` on, by steps.
static bool is_loaded_whole(const Simulator *simulator, const Buffers *buffers, size_t element, Operand operand,
                            size_t first, size_t step) {
    const Storage storage = buffers->storage[operand];
    bool *is_loaded = allocate(storage.lines * storage.pitch + 1, sizeof *is_loaded), all = true;
    sim_trace_block_loads(simulator, OPERAND_OUT, stored_index(buffers, OPERAND_OUT, element), (int)operand, is_loaded);
    for (size_t term = 0; term < problem_product(buffers->problem).depth; term++)
        all &= is_loaded[stored_index(buffers, operand, first + term * step)];
    free(is_loaded);
    return all;
}

Set traced_operands_loaded_whole(const Simulator *simulator, const Buffers *buffers, size_t element) {
    const Product product = problem_product(buffers->problem);
    const Factor left = product.left, right = product.right;
    const bool has_left = is_loaded_whole(simulator, buffers, element, left.operand,
                                          element / product.columns * left.row_stride, left.column_stride);
    const bool has_right = is_loaded_whole(simulator, buffers, element, right.operand,
                                           element % product.columns * right.column_stride, right.row_stride);
    return (has_left ? SET(left.operand) : 0) | (has_right ? SET(right.operand) : 0);
}
