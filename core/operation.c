#include "core/operation.h"

// No machine has 2^56 elements, and below it no count of bytes can overflow.
static const double ELEMENT_LIMIT = 0x1p56;

static const Operation *const operations[OP_COUNT] = {
    &(const Operation){0},
#define OPERATION(ID, file, name) &file##_operation,
#include "core/operations.def"
};

const Operation *operation(Op op) { return operations[op]; }

static bool is_addressable(Geometry geometry) {
    double elements = 0;
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        elements += (double)geometry.operands[operand].rows * (double)geometry.operands[operand].columns;
    return elements <= ELEMENT_LIMIT;
}

bool operation_shape(Op op, Size size, Shape *shape, Error *error) {
    const Operation *entry = operation(op);
    const int sides = 1 + entry->has_m + entry->has_k;
    const bool gives_filter = entry->usual_filter && size.count == sides + 1;
    if (size.count != 1 && size.count != sides && !gives_filter)
        return fail(error, EXIT_USAGE, "size %s does not suit %s, whose sizes are %s: change --size or --op",
                    size_text(size).text, word_name(&op_words, op), entry->size_syntax);

    const size_t *given = size.extents, side = given[0];
    *shape = size.count == 1 ? (Shape){entry->is_elementwise ? 1
                                       : entry->has_m        ? side
                                                             : 0,
                                       side, entry->has_k ? side : 0}
                             : (Shape){given[0], given[1], entry->has_k ? given[2] : 0};
    shape->filter = gives_filter ? given[sides] : entry->usual_filter;
    if (gives_filter && shape->filter % 2 == 0)
        return fail(error, EXIT_USAGE, "a filter of width %zu has no middle: make the last number of size %s odd",
                    shape->filter, size_text(size).text);
    return is_addressable(entry->geometry(*shape)) ||
           fail(error, EXIT_USAGE, "size %s overflows: %s would need over 2^56 elements; give a smaller size",
                size_text(size).text, word_name(&op_words, op));
}

ShortText operation_size_text(Op op, Shape shape) {
    const Operation *entry = operation(op);
    if (entry->is_elementwise)
        return size_text(shape.m > 1 ? (Size){{shape.m, shape.n}, 2} : (Size){{shape.n}, shape.n > 0});
    if (shape.n && shape.filter != entry->usual_filter) return size_text((Size){{shape.m, shape.n, shape.filter}, 3});
    return shape_text(shape);
}

bool operation_is_reduction(Op op) { return problem_elements((Problem){op, TYPE_F32, {2, 2, 2}}, OPERAND_OUT) == 1; }

Geometry problem_geometry(Problem problem) { return operation(problem.op)->geometry(problem.shape); }
Product problem_product(Problem problem) { return operation(problem.op)->product(problem.shape); }

size_t problem_elements(Problem problem, Operand operand) {
    const MatrixShape matrix = problem_geometry(problem).operands[operand];
    return matrix.rows * matrix.columns;
}

size_t problem_operand_bytes(Problem problem, Operand operand) {
    return problem_elements(problem, operand) * type_size(problem.type);
}

size_t problem_row_length(Problem problem, Operand operand) {
    return problem_geometry(problem).operands[operand].columns;
}

ShortText element_name(Problem problem, size_t index) {
    const size_t columns = problem_output(problem).columns;
    return short_text(operation_is_reduction(problem.op) ? "%s"
                      : columns == 1                     ? "%s[%zu]"
                                                         : "%s[%zu][%zu]",
                      operation(problem.op)->operands[OPERAND_OUT], index / columns, index % columns);
}

double problem_terms(Problem problem) {
    return (double)problem_elements(problem, OPERAND_OUT) * (double)problem_depth(problem);
}
double problem_flops(Problem problem) { return operation(problem.op)->flops_per_term * problem_terms(problem); }

double problem_bytes(Problem problem) {
    const Operation *entry = operation(problem.op);
    const size_t first = entry->first_is_scalar ? 0 : problem_operand_bytes(problem, OPERAND_FIRST);
    const size_t out = (entry->accumulates ? 2 : 1) * problem_operand_bytes(problem, OPERAND_OUT);
    return (double)(first + problem_operand_bytes(problem, OPERAND_SECOND) + out);
}

bool problem_equal(Problem a, Problem b) { return a.op == b.op && a.type == b.type && shape_equal(a.shape, b.shape); }
