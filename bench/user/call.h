// One way to call a function: what each of its parameters gets, and how a kernel is launched. It holds expressions,
// which become numbers at a size.
#pragma once

#include "bench/user/scan/launch_site.h"
#include "bench/worker/protocol/invocation.h"

// The names by which an expression follows the point.
#define POINT_NAMES "m n k block"

typedef struct {
    String roles[GEMMLAB_SLOTS]; // as --args spells them: an operand, or an expression; "" leaves a variable alone
    Launch launch;
    Shape fixed;             // the only size that it takes, or all zeros; a filter may be fixed alone
    size_t widest;           // no side is longer, since its arrays have rows of a fixed width; or 0
    Set column_major;        // of operands
    Set invented;            // of slots, whose meaning or value is our guess: neither the file nor an option gives it
    Set seen_constants;      // of slots, whose values are those that `main` passes, and may hold at its size only
    const char *asked_sizes; // those of m, n and k that it asks its operands for; or NULL
    bool is_flat;            // it takes matrices as vectors: its n counts all their elements, and its shapes have no m
    bool has_grid_size;      // it works out its size from its grid, so `fixed` is only the size that is tried
    bool has_partial_sums;   // it leaves a sum for each block, and those add up to the output
    bool exchanges_grid;     // a host function's grids have their x and y exchanged, to see whether that mends it
} Call;

// How --args spells an operand.
const char *operand_role(Op op, Operand operand);

// The operand that a role names, or OPERAND_COUNT.
Operand role_operand(Op op, const char *role);

// Whether a role is m, n or k alone.
bool role_is_size(const char *role);

// The role of a further input that holds the output's starting value: c0, or y0.
String start_role(Op op);
bool role_is_start(Op op, const char *role);

// Whether the output starts as the second input, as in `y[i] += x[i]`. No role then names that input.
bool call_is_in_place(Op op, const Call *call);

// The role of a filter's radius.
#define RADIUS_ROLE "k/2"

// The role of a cuBLAS handle.
#define HANDLE_ROLE "handle"

// Whether an expression uses only names that a call can give values to.
bool call_understands(const char *expression);

// Fails if the expression has no value there, as after a division by zero.
bool call_value(const Call *call, const char *expression, Problem problem, double *value);

// A define's value, in numbers if it is tied to the point.
String define_value(const Define *define, const Call *call, Problem problem);

// The launch in numbers. A side that comes out below 0 is 0.
bool call_shape(const Call *call, Problem problem, GemmlabShape *shape);

// Whether one of the names is in any role, in any define's value, or in either.
bool roles_mention(const Call *call, const char *names);
bool defines_mention(const Defines *defines, const char *names);
bool call_mentions(const Call *call, const Defines *defines, const char *names);

// The nearest shape that the call can express. A size that is not passed to the function is made equal to one that is,
// and a shape that is too wide is scaled down.
Shape call_fit(const Call *call, const Defines *defines, Op op, Shape shape);

// A flat call sees an m×n matrix as a vector of m·n elements. Any other sees the shape as it is.
Shape call_flatten(const Call *call, Shape shape);

// The block, if it does not depend on the size; or else {0, 0}.
Block call_block(const Call *call);

void call_set_block(Call *call, Block block);

// The operation's shape with these sides, less those that it does not have, and with its usual filter.
Shape shape_for(Op op, size_t m, size_t n, size_t k);

// How many of m, n and k the operation has.
static inline int size_count(Op op) { return 1 + operation(op)->has_m + operation(op)->has_k; }

// Sets the side that a role names. A role that is not m, n or k sets none.
void shape_set_side(Shape *shape, const char *role, size_t value);

// "16x16", or "16x16x2" with a third side.
ShortText sides_text(const unsigned sides[AXES]);
