#include "bench/verify/reference.h"

#include "core/hash.h"

long double reference_at(const Inputs *inputs, size_t index) {
    const Type type = inputs->problem.type;
    const Product product = problem_product(inputs->problem);
    const size_t row = index / product.columns, column = index % product.columns;
    const Factor left = product.left, right = product.right;

    long double sum = inputs->data[OPERAND_OUT] ? value_at(type, inputs->data[OPERAND_OUT], index) : 0;
    uint32_t wrapped = 0;
    for (size_t p = 0; p < product.depth; p++) {
        const double a = value_at(type, inputs->data[left.operand], row * left.row_stride + p * left.column_stride);
        const double b =
            value_at(type, inputs->data[right.operand], p * right.row_stride + column * right.column_stride);
        if (type == TYPE_I32)
            wrapped += (uint32_t)(int32_t)a * (uint32_t)(int32_t)b;
        else
            sum += (long double)a * b;
    }
    return type == TYPE_I32 ? (int32_t)wrapped : sum;
}

typedef struct {
    const Inputs *inputs;
    SampledElements *sampled;
} SamplingTask;

static void compute_range(void *context, size_t begin, size_t end) {
    const SamplingTask *task = context;
    for (size_t i = begin; i < end; i++) task->sampled->value[i] = reference_at(task->inputs, task->sampled->index[i]);
}

void sample_elements(const Inputs *inputs, SampledElements *sampled) {
    enum { TERM_BUDGET = 1 << 22, MIN_SAMPLED = 32 };
    const size_t elements = problem_elements(inputs->problem, OPERAND_OUT);
    const size_t depth = problem_product(inputs->problem).depth;
    sampled->count = TERM_BUDGET / depth;
    if (sampled->count < MIN_SAMPLED) sampled->count = MIN_SAMPLED;
    if (sampled->count > MAX_SAMPLED) sampled->count = MAX_SAMPLED;
    if (sampled->count > elements) sampled->count = elements;

    // One at random from each of `count` equal stretches.
    const uint64_t stream = inputs_stream(inputs, STREAM_SAMPLING);
    for (size_t i = 0; i < sampled->count; i++) {
        const size_t begin = elements * i / sampled->count, end = elements * (i + 1) / sampled->count;
        sampled->index[i] = begin + mix(stream, i) % (end - begin);
    }
    parallel_for(inputs->team, sampled->count, 4 * depth, compute_range, &(SamplingTask){inputs, sampled});
}
