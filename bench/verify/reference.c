#include "bench/verify/reference.h"

#include "core/hash.h"

typedef struct {
    TermSink sink;
    const Inputs *inputs;
    long double sum;
    double of_floats;
    uint32_t wrapped; // the sum in i32
} Adder;

static void add_up(TermSink *sink, size_t first, size_t second) {
    Adder *adder = (Adder *)sink;
    const Inputs *inputs = adder->inputs;
    const Type type = inputs->problem.type;
    const double a = first == NO_FACTOR ? 1 : value_at(type, inputs->data[OPERAND_FIRST], first);
    const double b = second == NO_FACTOR ? 1 : value_at(type, inputs->data[OPERAND_SECOND], second);
    if (type == TYPE_I32)
        adder->wrapped += (uint32_t)(int32_t)a * (uint32_t)(int32_t)b;
    else
        adder->sum += (long double)a * b;
}

// A double is wide enough for floats, and several times faster. A large convolution has billions of terms.
static void add_up_floats(TermSink *sink, size_t first, size_t second) {
    Adder *adder = (Adder *)sink;
    const float *a = adder->inputs->data[OPERAND_FIRST], *b = adder->inputs->data[OPERAND_SECOND];
    adder->of_floats += (first == NO_FACTOR ? 1.0 : a[first]) * (second == NO_FACTOR ? 1.0 : b[second]);
}

static long double evaluate(const Inputs *inputs, Reference *reference, size_t index, size_t columns) {
    const Problem problem = inputs->problem;
    Adder adder = {{problem.type == TYPE_F32 ? add_up_floats : add_up},
                   inputs,
                   inputs->data[OPERAND_OUT] ? value_at(problem.type, inputs->data[OPERAND_OUT], index) : 0};
    reference(problem.shape, index / columns, index % columns, &adder.sink);
    return problem.type == TYPE_I32 ? (int32_t)adder.wrapped : adder.sum + adder.of_floats;
}

long double reference_by(const Inputs *inputs, Reference *reference, size_t index) {
    return evaluate(inputs, reference, index, problem_output(inputs->problem).columns);
}

long double reference_at(const Inputs *inputs, size_t index) {
    return inputs->answer ? inputs->answer[index]
                          : reference_by(inputs, operation(inputs->problem.op)->reference, index);
}

static void answer_range(void *context, size_t begin, size_t end) {
    const Inputs *inputs = context;
    Reference *reference = operation(inputs->problem.op)->reference;
    const size_t columns = problem_output(inputs->problem).columns;
    for (size_t i = begin; i < end; i++) inputs->answer[i] = (double)evaluate(inputs, reference, i, columns);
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
    const size_t depth = problem_depth(inputs->problem);
    if (inputs->answer) parallel_for(inputs->team, elements, 4 * depth, answer_range, (void *)inputs);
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
