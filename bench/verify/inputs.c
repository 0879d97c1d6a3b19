#include "bench/verify/inputs.h"

#include "bench/host/memory.h"
#include "core/hash.h"
#include "core/list.h"

// A sum of this many terms of ±1 is typically 181: ten times that is still exact in f16.
static const double MOST_F16_TERMS = 32768;

// The standard deviation of a product of two of ±1, ±2 and ±3, and how many of them a sum is given room for.
static const double SMALL_TERM = 14.0 / 3, LUCK = 7;

// No format is narrower than bfloat16.
enum { FEWEST_WITNESS_BITS = 8 };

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

static Filling filling_of(const Inputs *inputs, Operand operand) {
    const double density = sqrt(MOST_F16_TERMS / (double)problem_product(inputs->problem).depth);
    return (Filling){inputs->problem.type, inputs->kind, inputs_stream(inputs, operand), inputs->data[operand],
                     density};
}

bool inputs_make(Inputs *inputs) {
    const Problem problem = inputs->problem;
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        if (!is_input(problem, operand)) continue;
        inputs->data[operand] = host_allocate(problem_operand_bytes(problem, operand));
        if (!inputs->data[operand]) return false;
        Filling filling = filling_of(inputs, operand);
        parallel_for(inputs->team, problem_elements(problem, operand), 1, fill_range, &filling);
    }
    inputs_set_precision(inputs, inputs->precision);
    return true;
}

// 1.0010101… in binary, cut to `bits` and ending in 1. It has no run of zeros for a sum of narrower parts to skip.
static double witness_of(int bits) { return (double)((UINT64_C(7) << (bits - 1)) / 6 | 1); }

// In f16, what the witness is multiplied by to pass 65,504, the largest number that there is.
static double f16_partner(int bits) { return ldexp(1, 17 - bits); }

// As many of the stated bits as leave room for the other terms, in every sum that has a witness in it.
static int witness_bits(const Inputs *inputs) {
    const Type type = inputs->problem.type;
    const double depth = (double)problem_product(inputs->problem).depth;
    const double others = LUCK * (type == TYPE_F16 ? sqrt(fmin(depth, MOST_F16_TERMS)) : SMALL_TERM * sqrt(depth));
    const double exact_up_to = ldexp(1, type == TYPE_I32 ? 31 : type_precision(type));
    int bits = inputs_precision(inputs) ? inputs_precision(inputs) : 31;
    while (bits >= FEWEST_WITNESS_BITS &&
           (type == TYPE_F16 ? witness_of(bits) + f16_partner(bits) : 3 * witness_of(bits)) + others > exact_up_to)
        bits--;
    return bits;
}

// The witnesses are in the first and last terms of the output's first element, so that they never multiply each other:
//
//   witness · first_partner + … + last_partner · witness
//
// In f16 these two cancel, and the sums on the way are too large for f16. A sum of one term has only the first, and
// the second witness is then the output's starting value, if there is one.
void inputs_set_precision(Inputs *inputs, int precision) {
    inputs->precision = precision;
    if (inputs->kind != INPUTS_EXACT) return;
    const Product product = problem_product(inputs->problem);
    const int bits = witness_bits(inputs);
    const size_t last = product.depth - 1;
    const bool cancel = inputs->problem.type == TYPE_F16 && last > 0;
    const double witness = witness_of(bits);
    const struct {
        bool exists;
        Operand operand;
        size_t index;
        double value;
    } places[] = {
        {true, product.left.operand, 0, witness},
        {true, product.right.operand, 0, cancel ? f16_partner(bits) : 2},
        {last > 0, product.left.operand, last * product.left.column_stride, cancel ? -f16_partner(bits) : 1},
        {last > 0, product.right.operand, last * product.right.row_stride, witness},
        {last == 0 && is_input(inputs->problem, OPERAND_OUT), OPERAND_OUT, 0, witness},
    };
    for (size_t i = 0; i < COUNT(places); i++) {
        if (!places[i].exists) continue;
        Filling filling = filling_of(inputs, places[i].operand);
        if (bits >= FEWEST_WITNESS_BITS)
            put_value(filling.type, filling.data, places[i].index, places[i].value);
        else
            fill_range(&filling, places[i].index, places[i].index + 1);
    }
}

void inputs_free(Inputs *inputs) {
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        if (inputs->data[operand]) host_release(inputs->data[operand], problem_operand_bytes(inputs->problem, operand));
        inputs->data[operand] = NULL;
    }
}
