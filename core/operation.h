// What an operation is. Each has an entry in core/operations/, from which its inputs, its verification, its counts and
// the ways to call it all follow.
#pragma once

#include "core/shape.h"
#include "core/words.h"

// An operation has one or two inputs and an output, in the order of its formula.
typedef enum { OPERAND_FIRST, OPERAND_SECOND, OPERAND_OUT, OPERAND_COUNT } Operand;

// A vector has one column, and an input that the operation lacks has no rows.
typedef struct {
    size_t rows, columns;
} MatrixShape;

typedef struct {
    MatrixShape operands[OPERAND_COUNT];
    size_t depth; // the most terms in an element of the output
} Geometry;

// An element of the output is a sum of terms. A term multiplies an element of each input, and is given as their
// indices, of which one may be NO_FACTOR. The sink decides what to do with it: add it up, or print it.
#define NO_FACTOR SIZE_MAX
typedef struct TermSink {
    void (*take)(struct TermSink *sink, size_t first, size_t second);
} TermSink;

static inline void add_term(TermSink *sum, size_t first, size_t second) { sum->take(sum, first, second); }

// Gives the terms of the output's element (i, j).
typedef void Reference(Shape shape, size_t i, size_t j, TermSink *sum);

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

// Something that people compute by mistake, and that `check` then names.
typedef struct {
    Reference *reference;
    const char *cause, *cure;
} Mistake;

// Why a variant of an operation beats the step before it, as a clause that follows "because".
typedef struct {
    const char *variant, *reason;
} Gain;

// What the presets measure of an operation that they have no lines for, spelled as the options are.
typedef struct {
    const char *quick_sizes;
    const char *sizes, *gpu_sizes; // on both devices, and then on the GPU alone
    const char *blocks;            // at the usual size
} UsualSweep;

typedef struct {
    const char *formula;
    const char *operands[OPERAND_COUNT]; // their names; "" for one that it lacks
    const char *roles[OPERAND_COUNT];    // the same, as --args spells them
    const char *hints[OPERAND_OUT];      // words that suggest each input in a parameter's name
    const char *function_hints;          // beginnings of words that suggest the operation in a function's name

    const char *size_syntax;
    bool has_m, has_k;   // every operation has n
    bool is_elementwise; // its shape does not matter, so a single size means 1×N
    size_t usual_filter; // the filter's width where a size gives none; 0 if it has no filter
    Set types;
    bool accumulates;     // the terms are added to the output, which is then an input too
    bool first_is_scalar; // the first input is passed by value
    bool block_is_2d;     // a bare `--block 16` is more likely a slip than 16x1
    Block default_block;
    Size score_size;               // its usual size, at which machines and a class's kernels are compared
    const char *cpu_score_variant; // if it is part of the score: see score.h
    UsualSweep sweep;
    const char *lesson;     // what its ladder on the GPU teaches, as a study says it; or NULL
    bool teaches_transfers; // the lesson is their cost, so its study opens on that
    const Gain *gains;      // where the study's usual words do not fit; ends with {0}, or is NULL

    Geometry (*geometry)(Shape shape);
    Reference *reference;
    double flops_per_term;
    Product (*product)(Shape shape); // or NULL. A product is verified by checksums, and the rest element by element.
    const Mistake *mistakes;         // ends with {0}, or is NULL
} Operation;

#define OPERATION(ID, file, name) extern const Operation file##_operation;
#include "core/operations.def"

typedef struct {
    Op op;
    Type type;
    Shape shape;
} Problem;

const Operation *operation(Op op);

// What `size` means to the operation. Fails if it has the wrong number of dimensions or cannot be addressed.
bool operation_shape(Op op, Size size, Shape *shape, Error *error);

// The reverse, in the fewest numbers that mean this shape.
ShortText operation_size_text(Op op, Shape shape);
static inline ShortText problem_size_text(Problem problem) { return operation_size_text(problem.op, problem.shape); }

static inline bool operation_has(Op op, Operand operand) { return *operation(op)->operands[operand]; }

// The operands that are passed as arrays.
static inline size_t operation_array_count(Op op) {
    return OPERAND_COUNT - operation(op)->first_is_scalar - !operation_has(op, OPERAND_SECOND);
}

// Its output is a single number.
bool operation_is_reduction(Op op);

Geometry problem_geometry(Problem problem);
Product problem_product(Problem problem); // only of an operation that has one

static inline MatrixShape problem_output(Problem problem) { return problem_geometry(problem).operands[OPERAND_OUT]; }
static inline size_t problem_depth(Problem problem) { return problem_geometry(problem).depth; }
size_t problem_elements(Problem problem, Operand operand);
size_t problem_operand_bytes(Problem problem, Operand operand);

// The elements in one row of an operand as it is stored: 1 for a vector.
size_t problem_row_length(Problem problem, Operand operand);

// An element of the output, as in C[2][3].
ShortText element_name(Problem problem, size_t index);

// Of all the output's elements.
double problem_terms(Problem problem);

// It is 0 for an operation that only moves its input.
double problem_flops(Problem problem);

// A measure by which problems are ordered and times are forecast: the flops of a product with as many terms.
static inline double problem_work(Problem problem) { return 2 * problem_terms(problem); }

// The least traffic possible: each input read once and the output written once.
double problem_bytes(Problem problem);

bool problem_equal(Problem a, Problem b);
