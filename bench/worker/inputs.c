#include "bench/worker/inputs.h"

#include <math.h>

#include "bench/worker/host_memory.h"
#include "core/mix.h"

// A sum of this many terms of ±1 is typically 181: ten times that is still exact in f16.
static const double MOST_F16_TERMS = 32768;

typedef struct {
    Type type;
    InputsKind kind;
    uint64_t stream;
    void *data;
    double density; // the share of f16's exact inputs that are not zero
} Filling;

static void put_value(Type type, void *data, size_t index, double value) {
    if (type == TYPE_F32) ((float *)data)[index] = (float)value;
    if (type == TYPE_F64) ((double *)data)[index] = value;
    if (type == TYPE_I32) ((int32_t *)data)[index] = (int32_t)value;
    if (type == TYPE_F16) ((Half *)data)[index] = half_nearest((float)value);
}

static double draw(Filling filling, uint64_t bits) {
    static const double small[] = {-3, -2, -1, 1, 2, 3};
    if (filling.kind == INPUTS_REAL) return filling.type == TYPE_I32 ? (int32_t)bits : 0x1p-63 * (double)(int64_t)bits;
    if (filling.type != TYPE_F16) return small[(bits >> 32) * 6 >> 32];
    return 0x1p-32 * (double)(bits >> 32) < filling.density ? small[2 + bits % 2] : 0;
}

static void fill_range(void *context, size_t begin, size_t end) {
    const Filling filling = *(const Filling *)context;
    for (size_t i = begin; i < end; i++)
        put_value(filling.type, filling.data, i, draw(filling, mix(filling.stream, i)));
}

static bool is_input(Problem problem, Operand operand) {
    return operand != OPERAND_OUT || operation(problem.op)->accumulates;
}

size_t inputs_bytes(Problem problem) {
    size_t bytes = 0;
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (is_input(problem, operand)) bytes += problem_operand_bytes(problem, operand);
    return bytes;
}

uint64_t inputs_stream(const Inputs *inputs, int stream) { return mix(mix(inputs->seed, inputs->kind), stream); }

bool inputs_make(Inputs *inputs) {
    const Problem problem = inputs->problem;
    const double density = sqrt(MOST_F16_TERMS / (double)problem_product(problem).depth);
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        if (!is_input(problem, operand)) continue;
        const size_t bytes = problem_operand_bytes(problem, operand);
        void *data = inputs->data[operand] = host_allocate(bytes);
        if (!data) return false;
        Filling filling = {problem.type, inputs->kind, inputs_stream(inputs, operand), data, density};
        crew_run(inputs->crew, problem_elements(problem, operand), 1, fill_range, &filling);
    }
    inputs_set_precision(inputs, inputs->precision);
    return true;
}

void inputs_set_precision(Inputs *inputs, int precision) {
    const Problem problem = inputs->problem;
    inputs->precision = precision;
    if (inputs->kind != INPUTS_EXACT) return;
    const int kept = inputs_precision(inputs), most = problem.type == TYPE_F32 ? 13 : 25;
    const int bits = kept > 0 && kept - 3 < most ? kept - 3 : most;
    put_value(problem.type, inputs->data[problem_product(problem).right.operand], 0, ldexp(1, bits) + 1);
}

void inputs_free(Inputs *inputs) {
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        if (inputs->data[operand]) host_release(inputs->data[operand], problem_operand_bytes(inputs->problem, operand));
        inputs->data[operand] = NULL;
    }
}
