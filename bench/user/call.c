#include "bench/user/call.h"

#include <string.h>

#include <strings.h>

#include "core/counts.h"

const char *operand_role(Op op, Operand operand) { return operation(op)->roles[operand]; }

Operand role_operand(Op op, const char *role) {
    if (operation(op)->first_is_scalar && strcasecmp(role, "alpha") == 0) return OPERAND_FIRST;
    Operand operand = *role ? OPERAND_FIRST : OPERAND_COUNT;
    while (operand < OPERAND_COUNT && strcasecmp(role, operand_role(op, operand)) != 0 &&
           strcasecmp(role, operation(op)->operands[operand]) != 0)
        operand++;
    return operand;
}

String start_role(Op op) { return stringf("%s0", operand_role(op, OPERAND_OUT)); }

bool role_is_start(Op op, const char *role) { return strcasecmp(role, start_role(op).text) == 0; }

bool call_is_in_place(Op op, const Call *call) {
    Set named = 0;
    for (size_t i = 0; i < GEMMLAB_SLOTS; i++) named |= SET(role_operand(op, call->roles[i].text));
    return operation(op)->is_elementwise && (named & SET(OPERAND_OUT)) && !(named & SET(OPERAND_SECOND));
}

static double leading_dimension(const Call *call, Problem problem, Operand operand) {
    const size_t columns = problem_row_length(problem, operand);
    const size_t rows = columns ? problem_elements(problem, operand) / columns : 0;
    return (double)(call->column_major & SET(operand) ? rows : columns);
}

static bool value_with(const Call *call, const char *expression, Problem problem, const double block[AXES],
                       double *value) {
    const Shape shape = call_flatten(call, problem.shape);
    const Variable variables[] = {
        {"m", call->is_flat ? 1 : (double)shape.m},
        {"n", (double)shape.n},
        {"k", (double)shape_k(shape)},
        {"lda", leading_dimension(call, problem, OPERAND_FIRST)},
        {"ldb", leading_dimension(call, problem, OPERAND_SECOND)},
        {"ldc", leading_dimension(call, problem, OPERAND_OUT)},
        {"alpha", 1},
        {"beta", 0},
        {"block.x", block[0]},
        {"block.y", block[1]},
        {"block.z", block[2]},
        {ELEMENT_SIZE, (double)type_size(problem.type)},
        {NULL},
    };
    return expression_value(expression, variables, value);
}

bool call_understands(const char *expression) {
    const Problem any = {OP_GEMM, TYPE_F32, {1 << 20, 1 << 21, 1 << 19}};
    return value_with(&(Call){0}, expression, any, (double[]){32, 16, 1}, &(double){0});
}

static bool block_sides(const Call *call, Problem problem, double block[AXES]) {
    for (int axis = 0; axis < AXES; axis++) {
        const char *side = call->launch.block[axis].text;
        if (!value_with(call, *side ? side : "1", problem, (double[]){NAN, NAN, NAN}, &block[axis])) return false;
    }
    return true;
}

bool call_value(const Call *call, const char *expression, Problem problem, double *value) {
    double block[AXES];
    return block_sides(call, problem, block) && value_with(call, expression, problem, block, value);
}

String define_value(const Define *define, const Call *call, Problem problem) {
    double value = 0;
    if (!define->tied) return define->value;
    return stringf("%.0f", call_value(call, define->value.text, problem, &value) ? trunc(value) : 0);
}

static unsigned as_side(double value) { return (unsigned)fmin(fmax(value, 0), UINT_MAX); }

bool call_shape(const Call *call, Problem problem, GemmlabShape *shape) {
    double block[AXES], value = 0;
    if (!block_sides(call, problem, block)) return false;
    for (int axis = 0; axis < AXES; axis++) {
        if (!value_with(call, call->launch.grid[axis].text, problem, block, &value)) return false;
        shape->grid[axis] = as_side(value);
        shape->block[axis] = as_side(block[axis]);
    }
    if (!value_with(call, call->launch.shared.text, problem, block, &value)) return false;
    shape->shared_bytes = as_side(value);
    return true;
}

bool roles_mention(const Call *call, const char *names) {
    for (size_t i = 0; i < GEMMLAB_SLOTS; i++)
        if (*call->roles[i].text && expression_mentions(call->roles[i].text, names)) return true;
    return call->asked_sizes && expression_mentions(call->asked_sizes, names);
}

bool defines_mention(const Defines *defines, const char *names) {
    FOR_EACH (define, defines)
        if (expression_mentions(define->value.text, names)) return true;
    return false;
}

bool call_mentions(const Call *call, const Defines *defines, const char *names) {
    return roles_mention(call, names) || defines_mention(defines, names);
}

static Shape scale_down(Shape shape, size_t widest) {
    size_t *const sides[] = {&shape.m, &shape.n, &shape.k}, longest = 0;
    for (size_t i = 0; i < COUNT(sides); i++)
        if (*sides[i] > longest) longest = *sides[i];
    for (size_t i = 0; i < COUNT(sides) && widest && longest > widest; i++)
        *sides[i] = divide_up(*sides[i] * widest, longest);
    return shape;
}

Shape call_flatten(const Call *call, Shape shape) {
    return call->is_flat && shape.m ? (Shape){0, shape.m * shape.n} : shape;
}

Shape call_fit(const Call *call, const Defines *defines, Op op, Shape shape) {
    if (call->fixed.n) return call->fixed;
    if (call->is_flat) return (Shape){0, shape.n};
    shape = scale_down(shape, call->widest);
    const bool m = call_mentions(call, defines, "m"), n = call_mentions(call, defines, "n");
    const bool k = call_mentions(call, defines, "k");
    const size_t common = n || !(m || k) ? shape.n : m ? shape.m : shape.k;
    Shape fitted =
        shape_for(op, m ? shape.m : common, n || !operation(op)->has_m ? shape.n : common, k ? shape.k : common);
    if (fitted.filter && (call->fixed.filter || shape_k(shape)))
        fitted.filter = call->fixed.filter ? call->fixed.filter : shape_k(shape);
    return fitted;
}

Block call_block(const Call *call) {
    double x = 0, y = 0;
    const String *sides = call->launch.block;
    const bool constant = expression_value(sides[0].text, NULL, &x) && expression_value(sides[1].text, NULL, &y);
    return constant ? (Block){as_side(x), as_side(y)} : (Block){0};
}

void call_set_block(Call *call, Block block) {
    call->launch.block[0] = stringf("%u", block.x);
    call->launch.block[1] = stringf("%u", block.y);
    call->launch.block[2] = (String){"1"};
}

Shape shape_for(Op op, size_t m, size_t n, size_t k) {
    return (Shape){operation(op)->has_m ? m : 0, n, operation(op)->has_k ? k : 0, operation(op)->usual_filter};
}

bool role_is_size(const char *role) { return strlen(role) == 1 && strchr("mnk", *role); }

void shape_set_side(Shape *shape, const char *role, size_t value) {
    if (role_is_size(role)) *(*role == 'm' ? &shape->m : *role == 'n' ? &shape->n : &shape->k) = value;
}

ShortText sides_text(const unsigned sides[AXES]) {
    return size_text((Size){{sides[0], sides[1], sides[2]}, sides[2] == 1 ? 2 : 3});
}
