// How the parent asks a worker to call a user kernel, and what it hears back.
#pragma once

#include <limits.h>
#include <math.h>

#include "bench/worker/protocol/module.h"
#include "core/operation.h"
#include "sim/host_log.h"
#include "sim/trace.h"

typedef enum { ARGUMENT_NONE, ARGUMENT_NUMBER, ARGUMENT_OPERAND, ARGUMENT_ROWS } ArgumentKind;

typedef struct {
    ArgumentKind kind;
    Operand operand;
    double number;
    bool is_start; // it is the output's starting value, in a buffer of its own
} Argument;

// How an operand lies in its buffer. Element (i, j) is at i * pitch + j, or if it is column-major, at j * pitch + i.
// A vector has one column.
typedef struct {
    Type type; // the problem's, or a wider one
    bool column_major;
    size_t pitch, lines;   // the buffer has lines * pitch elements, and may have padding beyond the operand both ways
    bool has_partial_sums; // the operand is one number, and the buffer's elements add up to it
} Storage;

static inline size_t storage_bytes(Storage storage) { return storage.lines * storage.pitch * type_size(storage.type); }

// All is in numbers by now, for one size and one block.
typedef struct {
    char module[PATH_MAX]; // "" for a variant of our own
    Argument arguments[GEMMLAB_SLOTS];
    Storage storage[OPERAND_COUNT];
    Storage start;      // of the output's starting value, if the function takes that apart; otherwise it has no lines
    double start_value; // fills that, unless the operation gives the output a starting value
    GemmlabShape shape;
    bool is_kernel, host_pointers, zeroes_output, large_shared, is_simulated, exchanges_grid;
    bool is_in_place; // the output starts as the second input, which the function gets in no other way
} Invocation;

typedef enum {
    LEVEL_QUICK,    // one launch into a zeroed output, to see whether a guess at the call is any good
    LEVEL_THOROUGH, // all that a verdict needs
    LEVEL_PRODUCT,  // whether it multiplies its inputs at all
    LEVEL_TRACE,    // in the simulator: what went into one element of the output, and a wrong one if there is any
} CheckLevel;

// Which of a product's matrices a wrong output would be right for, were they column-major.
typedef enum { TRANSPOSE_LEFT = 1, TRANSPOSE_RIGHT = 2, TRANSPOSE_OUT = 4, TRANSPOSE_ALL = 7 } Transposes;

// What a wrong output is instead.
typedef struct {
    Transposes transposes;
    size_t first_term, terms; // each sum has only these, or `terms` is 0
    size_t mistake;           // its place among the operation's, counted from 1; or 0
} ErrorPattern;

enum { MAP_ROWS = 12, MAP_COLUMNS = 48, SHOWN_SIDE = 8 };
#define SHOWN_UNWRITTEN (-HUGE_VAL)
typedef enum { CELL_RIGHT, CELL_UNWRITTEN, CELL_WRONG } Cell; // a cell is the worst of its elements

typedef struct {
    size_t rows, columns;
    double values[SHOWN_SIDE * SHOWN_SIDE];
} Shown;

// The output, element by element.
typedef struct {
    size_t unwritten, wrong;
    size_t written_rows, written_columns; // nothing is written beyond these
    size_t index;                         // of the first wrong element, or else the first unwritten one
    size_t first_unwritten;
    double got, expected;
    size_t cell_rows, cell_columns; // elements in a cell of the map
    Cell map[MAP_ROWS][MAP_COLUMNS];
    Shown inputs[OPERAND_COUNT], answer, output; // of a problem small enough
} ErrorMap;

typedef struct {
    GemmlabResult result;
    Set guards_hit, inputs_modified; // sets of operands
    bool right_when_zeroed;
    ErrorPattern pattern;
    double share_right, share_written; // of a sample of the elements, with a zeroed output
    bool wrote, starts_right;          // the second is of the first element
    bool starts_with_nan;              // likewise; the inputs' guards hold NaNs
    SimReport simulated;               // of its first launch, if that was in the simulator

    double seconds;     // that its quickest launch took; 0 in the simulator
    size_t stack_bytes; // the most that its worker has used so far

    bool multiplies; // with LEVEL_PRODUCT

    // Only with LEVEL_TRACE. Its arrays have the numbers of the operands.
    size_t traced_element;
    Trace trace;
    size_t unloaded;  // elements of the first input
    Set loaded_whole; // as traced_operands_loaded_whole gives it

    // Only with LEVEL_THOROUGH:
    bool right;         // whatever the output held before
    bool reads_outside; // the output depends on what lies beside the inputs
    bool varies;        // from one launch to the next
    bool reads_output;  // the output depends on what it held before
    bool fails_on_reals, imprecise;
    double error; // on real numbers
    ErrorMap error_map;
} Observation;

// The file, in a request's folder, in which a worker keeps what the user's host code asks of the simulator.
#define WATCH_FILE "gemmlab-log"
typedef struct {
    uint64_t operands[OPERAND_COUNT]; // the addresses that a function was given
    bool has_ended;                   // it returned, or called exit(0)
    HostLog log;
} Watched;
