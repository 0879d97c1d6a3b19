#include "core/operation.h"

// No machine has 2^56 elements, and below it no count of bytes can overflow.
static const double ELEMENT_LIMIT = 0x1p56;

static Product gemm(Shape s) { return (Product){s.m, s.n, s.k, {OPERAND_FIRST, s.k, 1}, {OPERAND_SECOND, s.n, 1}}; }
static Product gemv(Shape s) { return (Product){s.m, 1, s.n, {OPERAND_FIRST, s.n, 1}, {OPERAND_SECOND, 1, 1}}; }
static Product gemv_t(Shape s) { return (Product){s.n, 1, s.m, {OPERAND_FIRST, 1, s.n}, {OPERAND_SECOND, 1, 1}}; }
static Product transform(Shape s) { return (Product){s.n, 4, 4, {OPERAND_SECOND, 4, 1}, {OPERAND_FIRST, 1, 4}}; }
static Product axpy(Shape s) { return (Product){s.n, 1, 1, {OPERAND_SECOND, 1, 1}, {OPERAND_FIRST, 1, 1}}; }

static const Operation operations[OP_COUNT] = {
    [OP_GEMM] = {.formula = "C = A·B",
                 .operands = {"A", "B", "C"},
                 .size_syntax = "N | MxNxK",
                 .has_m = true,
                 .has_k = true,
                 .types = FLOATS_AND_I32 | NARROW_FLOATS,
                 .block_is_2d = true,
                 .default_block = {16, 16},
                 .score_size = {{1024}, 1},
                 .product = gemm},
    [OP_GEMV] = {.formula = "y = A·x",
                 .operands = {"A", "x", "y"},
                 .size_syntax = "N | MxN",
                 .has_m = true,
                 .types = FLOATS,
                 .default_block = {32, 8},
                 .score_size = {{4096}, 1},
                 .product = gemv},
    [OP_GEMV_T] = {.formula = "y = Aᵀ·x",
                   .operands = {"A", "x", "y"},
                   .size_syntax = "N | MxN",
                   .has_m = true,
                   .types = FLOATS,
                   .default_block = {32, 8},
                   .score_size = {{4096}, 1},
                   .product = gemv_t},
    [OP_TRANSFORM] = {.formula = "q[i] = M·p[i]",
                      .operands = {"M", "p", "q"},
                      .size_syntax = "N",
                      .types = FLOATS,
                      .default_block = {64, 4},
                      .score_size = {{1 << 22}, 1},
                      .product = transform},
    [OP_AXPY] = {.formula = "y = a·x + y",
                 .operands = {"a", "x", "y"},
                 .size_syntax = "N",
                 .types = FLOATS,
                 .accumulates = true,
                 .first_is_scalar = true,
                 .default_block = {256, 1},
                 .score_size = {{1 << 22}, 1},
                 .product = axpy},
};

const Operation *operation(Op op) { return &operations[op]; }

bool operation_shape(Op op, Size size, Shape *shape, Error *error) {
    const Operation *entry = operation(op);
    const int dimensions = 1 + entry->has_m + entry->has_k;
    if (size.count != 1 && size.count != dimensions)
        return fail(error, EXIT_USAGE, "size %s does not suit %s, whose sizes are %s: change --size or --op",
                    size_text(size).text, word_name(&op_words, op), entry->size_syntax);

    if (size.count == 1) size.extents[1] = size.extents[2] = size.extents[0];
    const size_t *next = size.extents;
    shape->m = entry->has_m ? *next++ : 0;
    shape->n = *next++;
    shape->k = entry->has_k ? *next : 0;

    const Product product = entry->product(*shape);
    const double rows = (double)product.rows, columns = (double)product.columns, depth = (double)product.depth;
    if (rows * depth + depth * columns + rows * columns > ELEMENT_LIMIT)
        return fail(error, EXIT_USAGE, "size %s overflows: %s would need over 2^56 elements; give a smaller size",
                    size_text(size).text, word_name(&op_words, op));
    return true;
}

Product problem_product(Problem problem) { return operation(problem.op)->product(problem.shape); }

size_t problem_elements(Problem problem, Operand operand) {
    const Product product = problem_product(problem);
    if (operand == OPERAND_OUT) return product.rows * product.columns;
    return product.depth * (operand == product.left.operand ? product.rows : product.columns);
}

size_t problem_operand_bytes(Problem problem, Operand operand) {
    return problem_elements(problem, operand) * type_size(problem.type);
}

size_t problem_row_length(Problem problem, Operand operand) {
    const Product product = problem_product(problem);
    if (operand == OPERAND_OUT) return product.columns;
    const Factor factor = operand == product.left.operand ? product.left : product.right;
    return factor.row_stride > factor.column_stride ? factor.row_stride : factor.column_stride;
}

ShortText element_name(Problem problem, size_t index) {
    const size_t columns = problem_product(problem).columns;
    return short_text(columns == 1 ? "%s[%zu]" : "%s[%zu][%zu]", operation(problem.op)->operands[OPERAND_OUT],
                      index / columns, index % columns);
}

double problem_flops(Problem problem) {
    const Product product = problem_product(problem);
    return 2 * (double)product.rows * (double)product.columns * (double)product.depth;
}

double problem_bytes(Problem problem) {
    const Operation *entry = operation(problem.op);
    const size_t first = entry->first_is_scalar ? 0 : problem_operand_bytes(problem, OPERAND_FIRST);
    const size_t out = (entry->accumulates ? 2 : 1) * problem_operand_bytes(problem, OPERAND_OUT);
    return (double)(first + problem_operand_bytes(problem, OPERAND_SECOND) + out);
}

bool problem_equal(Problem a, Problem b) { return a.op == b.op && a.type == b.type && shape_equal(a.shape, b.shape); }
