#include "bench/verify/checksums.h"

#include <float.h>
#include <stdatomic.h>

#include "core/hash.h"
#include "core/list.h"

// Weights are odd, so that modulo a power of two none is a divisor of zero. They are within a factor of two of each
// other, so that every element counts alike.
enum { MAX_WEIGHT = 1 << 20 };

static uint32_t weight(uint64_t stream, size_t column) {
    return (uint32_t)(mix(stream, column) % MAX_WEIGHT) | MAX_WEIGHT / 2 | 1;
}

typedef struct {
    Type type;
    const void *data;
    size_t columns, row_stride, column_stride; // one of the strides is 1
} Matrix;

typedef struct {
    Matrix left, right, got, start;
    void *weights, *weighted_right; // vectors of Sum
    double limit;
    atomic_size_t first_bad_row;
} Checksums;

enum { BATCH = 512 }; // rows checked at a time

#define Sum double
#define NAMED(name) name##_in_doubles
#define TO_SUM(value) (value)
#include "bench/verify/checksums.inc"

#define Sum uint32_t
#define NAMED(name) name##_wrapping
#define TO_SUM(value) ((uint32_t)(int32_t)(value))
#include "bench/verify/checksums.inc"

// A witness leaves no room in a double for a weight, so exact inputs are summed modulo 2⁶⁴. A fraction or a NaN becomes
// a number that no right answer is.
static inline uint64_t to_integer(double value) {
    const int64_t whole = fabs(value) < 0x1p62 ? (int64_t)value : 0;
    return (double)whole == value ? (uint64_t)whole : UINT64_C(0x9e3779b97f4a7c15);
}

#define Sum uint64_t
#define NAMED(name) name##_in_integers
#define TO_SUM(value) to_integer(value)
#include "bench/verify/checksums.inc"

static Matrix factor_matrix(const Inputs *inputs, Factor factor, size_t columns) {
    return (Matrix){inputs->problem.type, inputs->data[factor.operand], columns, factor.row_stride,
                    factor.column_stride};
}

size_t checksums_bytes(Problem problem) {
    const Product product = problem_product(problem);
    return (product.columns + product.depth) * sizeof(double);
}

size_t checksums_first_bad_row(const Inputs *inputs, const void *got, double tolerance) {
    const Type type = inputs->problem.type;
    const Product product = problem_product(inputs->problem);
    const double columns = (double)product.columns, depth = (double)product.depth;
    // The elements' errors add like a random walk. The check's own rounding follows the same law as a kernel's, with
    // sums of `columns` terms; it matters only in f64.
    const double own_rounding = tolerance > 0 ? 4 * DBL_EPSILON * (columns * sqrt(depth) + depth * sqrt(columns)) : 0;
    Checksums check = {.left = factor_matrix(inputs, product.left, product.depth),
                       .right = factor_matrix(inputs, product.right, product.columns),
                       .got = {type, got, product.columns, product.columns, 1},
                       .start = {type, inputs->data[OPERAND_OUT], product.columns, product.columns, 1},
                       .weights = allocate(product.columns, sizeof(double)),
                       .weighted_right = allocate(product.depth, sizeof(double)),
                       .limit = MAX_WEIGHT * (tolerance * sqrt(columns) + own_rounding),
                       .first_bad_row = NO_ROW};
    if (inputs->kind == INPUTS_EXACT)
        run_in_integers(inputs, product, &check);
    else if (type == TYPE_I32)
        run_wrapping(inputs, product, &check);
    else
        run_in_doubles(inputs, product, &check);
    free(check.weights);
    free(check.weighted_right);
    return check.first_bad_row;
}
