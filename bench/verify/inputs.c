#include "bench/verify/inputs.h"

#include <string.h>

#include "bench/host/memory.h"
#include "core/hash.h"
#include "core/list.h"
#include "core/type_facts.h"

// The standard deviation of a product of two of ±1, ±2 and ±3, and how many of them a sum is given room for.
static const double SMALL_TERM = 14.0 / 3, LUCK = 7;

// No format is narrower than bfloat16.
enum { FEWEST_WITNESS_BITS = 8 };

typedef struct {
    Type type;
    InputsKind kind;
    uint64_t stream;
    void *data;
    double density;  // the share of a narrow type's exact inputs that are not zero, or 0 for any other type
    uint64_t widest; // of the exact inputs of an operation that is no product, or 0
} Filling;

// Whether small integers can overflow the type. That shows a sum that is kept in it: see partners_of.
static bool overflows_early(Type type) { return type_facts(type)->range < type_precision(type_facts(type)->summed_in); }

// How many terms of ±1 a sum in a narrow type may have. In f16 it is 32,768: such a sum is typically 181, and eleven
// times that is still exact. bf16 leaves more room, for a witness that is large beside such sums, and takes 256.
static double most_terms(Type type) { return ldexp(overflows_early(type) ? 2 : 1, 2 * type_precision(type) - 8); }

static double draw(Filling filling, uint64_t bits) {
    static const double small[] = {-3, -2, -1, 1, 2, 3};
    if (filling.kind == INPUTS_REAL) return filling.type == TYPE_I32 ? (int32_t)bits : 0x1p-63 * (double)(int64_t)bits;
    if (filling.widest) return (bits & 1 ? 1 : -1) * (double)(1 + (bits >> 1) % filling.widest);
    if (filling.density == 0) return small[(bits >> 32) * 6 >> 32];
    return 0x1p-32 * (double)(bits >> 32) < filling.density ? small[2 + bits % 2] : 0;
}

static void fill_range(void *context, size_t begin, size_t end) {
    const Filling filling = *(const Filling *)context;
    for (size_t i = begin; i < end; i++)
        put_value(filling.type, filling.data, i, draw(filling, mix(filling.stream, i)));
}

static bool is_input(Problem problem, Operand operand) {
    return operand == OPERAND_OUT ? operation(problem.op)->accumulates : operation_has(problem.op, operand);
}

size_t inputs_bytes(Problem problem) {
    size_t bytes = 0;
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (is_input(problem, operand)) bytes += problem_operand_bytes(problem, operand);
    return bytes;
}

size_t answer_bytes(Problem problem) {
    return operation(problem.op)->product ? 0 : problem_elements(problem, OPERAND_OUT) * sizeof(double);
}

uint64_t inputs_stream(const Inputs *inputs, int stream) { return mix(mix(inputs->seed, inputs->kind), stream); }

// The wider the numbers, the less likely it is that two mistakes cancel. A sum must fit in a float at its worst if it
// is short, and short of great bad luck if it is long.
static uint64_t widest_exact(const Inputs *inputs) {
    const Operation *entry = operation(inputs->problem.op);
    const double depth = (double)problem_depth(inputs->problem);
    const double largest_term = ldexp(1, type_precision(TYPE_F32)) / fmin(depth, LUCK * sqrt(depth));
    const double widest = entry->flops_per_term > 1 ? sqrt(largest_term) : largest_term;
    return entry->product
               ? 0
               : (uint64_t)fmax(1, inputs->precision ? fmin(widest, ldexp(1, inputs->precision) - 1) : widest);
}

static Filling filling_of(const Inputs *inputs, Operand operand) {
    const Type type = inputs->problem.type;
    const double depth = (double)problem_depth(inputs->problem);
    const double density = type_is_narrow(type) ? sqrt(most_terms(type) / depth) : 0;
    return (Filling){type,    inputs->kind,        inputs_stream(inputs, operand), inputs->data[operand],
                     density, widest_exact(inputs)};
}

static void fill_operands(const Inputs *inputs) {
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        Filling filling = filling_of(inputs, operand);
        if (is_input(inputs->problem, operand))
            parallel_for(inputs->team, problem_elements(inputs->problem, operand), 1, fill_range, &filling);
    }
}

bool inputs_make(Inputs *inputs) {
    const Problem problem = inputs->problem;
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        if (!is_input(problem, operand)) continue;
        inputs->data[operand] = host_allocate(problem_operand_bytes(problem, operand));
        if (!inputs->data[operand]) return false;
    }
    if (answer_bytes(problem) && !(inputs->answer = host_allocate(answer_bytes(problem)))) return false;
    fill_operands(inputs);
    inputs_set_precision(inputs, inputs->precision);
    return true;
}

// 1.0010101… in binary, cut to `bits` and ending in 1. It has no run of zeros for a sum of narrower parts to skip.
static double witness_of(int bits) { return (double)((UINT64_C(7) << (bits - 1)) / 6 | 1); }

// The witnesses are in the first and last terms of the output's first element, so that they never multiply each other:
//
//   witness · first + … + last · witness
typedef struct {
    double first, last;
    bool alone; // the terms between them are zeros
} Partners;

// In a narrow type the two terms all but cancel, and a sum that is rounded to that type on the way goes wrong. In f16
// it overflows. bf16 has the range of f32, so its terms have too many bits instead, and no other term can hide their
// loss.
static Partners partners_of(Type type, int bits) {
    if (!type_is_narrow(type)) return (Partners){2, 1};
    if (!overflows_early(type)) return (Partners){7, -6, .alone = true};
    const double partner = ldexp(1, type_facts(type)->range + 1 - bits);
    return (Partners){partner, -partner};
}

// The largest that a sum with a witness in it can be, short of great bad luck.
static double largest_sum(Type type, double depth, int bits) {
    if (!type_is_narrow(type)) return 3 * witness_of(bits) + LUCK * SMALL_TERM * sqrt(depth);
    const Partners partners = partners_of(type, bits);
    return witness_of(bits) + partners.first + LUCK * sqrt(fmin(depth, most_terms(type)) / (partners.alone ? 2 : 1));
}

// As many of the stated bits as leave room for the other terms.
static int witness_bits(const Inputs *inputs) {
    const Type type = inputs->problem.type;
    const double depth = (double)problem_product(inputs->problem).depth;
    const int exact_bits = type_precision(type) ? type_precision(type) : type_facts(type)->range;
    int bits = inputs_precision(inputs) ? inputs_precision(inputs) : exact_bits;
    while (bits >= FEWEST_WITNESS_BITS && largest_sum(type, depth, bits) > ldexp(1, exact_bits)) bits--;
    return bits;
}

// With too few bits for witnesses, the element gets its random value back instead.
static void plant(const Inputs *inputs, int bits, Operand operand, size_t index, double value) {
    Filling filling = filling_of(inputs, operand);
    if (bits >= FEWEST_WITNESS_BITS)
        put_value(filling.type, filling.data, index, value);
    else
        fill_range(&filling, index, index + 1);
}

void inputs_set_precision(Inputs *inputs, int precision) {
    const bool changes = inputs->precision != precision;
    inputs->precision = precision;
    if (inputs->kind != INPUTS_EXACT) return;
    if (!operation(inputs->problem.op)->product) {
        if (changes) fill_operands(inputs);
        return;
    }
    const Product product = problem_product(inputs->problem);
    const Factor left = product.left, right = product.right;
    const int bits = witness_bits(inputs);
    const size_t last = product.depth - 1;
    const double witness = witness_of(bits);
    const Partners partners = partners_of(inputs->problem.type, bits);

    plant(inputs, bits, left.operand, 0, witness);
    plant(inputs, bits, right.operand, 0, last > 0 ? partners.first : 2);
    if (last == 0) { // the second witness is the output's starting value, if there is one
        if (is_input(inputs->problem, OPERAND_OUT)) plant(inputs, bits, OPERAND_OUT, 0, witness);
        return;
    }
    plant(inputs, bits, left.operand, last * left.column_stride, partners.last);
    plant(inputs, bits, right.operand, last * right.row_stride, witness);
    // The operands take turns at the zeros, so that the rest of the first row and column keep half of their terms.
    for (size_t p = 1; partners.alone && p < last; p++)
        plant(inputs, bits, p % 2 ? left.operand : right.operand, p * (p % 2 ? left.column_stride : right.row_stride),
              0);
}

bool output_is_unchanged(const Inputs *inputs, const void *got, uint32_t fill, size_t index) {
    const size_t size = type_size(inputs->problem.type);
    const uint32_t words[] = {fill, fill};
    const void *before = inputs->data[OPERAND_OUT] ? (char *)inputs->data[OPERAND_OUT] + index * size : (void *)words;
    return memcmp((const char *)got + index * size, before, size) == 0;
}

void inputs_free(Inputs *inputs) {
    if (inputs->answer) host_release(inputs->answer, answer_bytes(inputs->problem));
    inputs->answer = NULL;
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        if (inputs->data[operand]) host_release(inputs->data[operand], problem_operand_bytes(inputs->problem, operand));
        inputs->data[operand] = NULL;
    }
}
