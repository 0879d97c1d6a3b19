#include "bench/worker/inputs.h"

#include <math.h>

#include "bench/worker/host_memory.h"
#include "core/mix.h"

typedef struct {
    Type type;
    InputsKind kind;
    uint64_t stream;
    void *data;
} Filling;

static void put_value(Type type, void *data, size_t index, double value) {
    if (type == TYPE_F32) ((float *)data)[index] = (float)value;
    if (type == TYPE_F64) ((double *)data)[index] = value;
    if (type == TYPE_I32) ((int32_t *)data)[index] = (int32_t)value;
}

static double draw(Type type, InputsKind kind, uint64_t bits) {
    static const double small[] = {-3, -2, -1, 1, 2, 3};
    if (kind == INPUTS_EXACT) return small[(bits >> 32) * 6 >> 32];
    return type == TYPE_I32 ? (int32_t)bits : 0x1p-63 * (double)(int64_t)bits;
}

static void fill_range(void *context, size_t begin, size_t end) {
    const Filling filling = *(const Filling *)context;
    for (size_t i = begin; i < end; i++)
        put_value(filling.type, filling.data, i, draw(filling.type, filling.kind, mix(filling.stream, i)));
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
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        if (!is_input(problem, operand)) continue;
        const size_t bytes = problem_operand_bytes(problem, operand);
        void *data = inputs->data[operand] = host_allocate(bytes);
        if (!data) return false;
        Filling filling = {problem.type, inputs->kind, inputs_stream(inputs, operand), data};
        crew_run(inputs->crew, problem_elements(problem, operand), 1, fill_range, &filling);
    }
    if (inputs->kind == INPUTS_EXACT) {
        const int bits = problem.type == TYPE_F32 ? 13 : 25;
        put_value(problem.type, inputs->data[problem_product(problem).right.operand], 0, ldexp(1, bits) + 1);
    }
    return true;
}

void inputs_free(Inputs *inputs) {
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        if (inputs->data[operand]) host_release(inputs->data[operand], problem_operand_bytes(inputs->problem, operand));
        inputs->data[operand] = NULL;
    }
}
