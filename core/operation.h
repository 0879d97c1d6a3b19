// The operations. Each is one entry in a table, which says how to see it as a matrix product: the inputs, the
// reference and the counts of flops and bytes all follow from that.
#pragma once

#include "core/shape.h"
#include "core/words.h"

// Every operation has two inputs and an output, in the order of its formula:
//
//   gemm A, B, C     gemv A, x, y     gemv-t A, x, y     transform matrix, points, moved     axpy a, x, y
typedef enum { OPERAND_FIRST, OPERAND_SECOND, OPERAND_OUT, OPERAND_COUNT } Operand;

// An input seen as a matrix: element (i, j) is at i * row_stride + j * column_stride.
typedef struct {
    Operand operand;
    size_t row_stride, column_stride;
} Factor;

// out (rows × columns, row-major) = left (rows × depth) · right (depth × columns)
typedef struct {
    size_t rows, columns, depth;
    Factor left, right;
} Product;

typedef struct {
    const char *formula;
    const char *operands[OPERAND_COUNT];
    const char *size_syntax;
    bool has_m, has_k; // every operation has n
    Set types;
    bool accumulates;     // the product is added to the output, which is then an input too
    bool first_is_scalar; // the first input is passed by value
    bool block_is_2d;     // a bare `--block 16` is more likely a slip than 16x1
    Block default_block;
    Size score_size; // every preset measures this size in f32, so that any two machines can be compared
    Product (*product)(Shape shape);
} Operation;

typedef struct {
    Op op;
    Type type;
    Shape shape;
} Problem;

const Operation *operation(Op op);

// What `size` means to the operation. Fails if it has the wrong number of dimensions or cannot be addressed.
bool operation_shape(Op op, Size size, Shape *shape, Error *error);

Product problem_product(Problem problem);
size_t problem_elements(Problem problem, Operand operand);
size_t problem_operand_bytes(Problem problem, Operand operand);

// The elements in one row of an operand as it is stored: 1 for a vector.
size_t problem_row_length(Problem problem, Operand operand);

// An element of the output, as in C[2][3].
ShortText element_name(Problem problem, size_t index);

// A multiplication and an addition for each term.
double problem_flops(Problem problem);

// The least traffic possible: each input read once and the output written once.
double problem_bytes(Problem problem);

bool problem_equal(Problem a, Problem b);
