// A kernel that is ready to run: its functions' instructions in one array, with every operand a register. Literals,
// variables' addresses and special registers such as %tid.x are registers too, which are filled before a block starts.
#pragma once

#include "sim/machine/memory.h"
#include "sim/ptx/module.h"

enum { WARP_SIZE = 32, MAX_INSTRUCTIONS = 1 << 19, MAX_REGISTERS = 1 << 20 };

// A set of a warp's threads.
typedef uint32_t Lanes;
#define ALL_LANES UINT32_MAX

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name
#define FOR_ALL_LANES(lane) for (unsigned lane = 0; lane < WARP_SIZE; lane++)
#define FOR_LANES(lane, lanes)                                                                                         \
    for (unsigned lane##_rest = (lanes), lane; lane##_rest && (lane = first_lane(lane##_rest), true);                  \
         lane##_rest &= lane##_rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

static inline unsigned first_lane(Lanes lanes) { return (unsigned)__builtin_ctz(lanes); }
static inline Lanes lane_bit(unsigned lane) { return 1u << lane; }

// One register of a whole warp. A value of up to 32 bits is narrow, and a predicate is 0 or all ones.
typedef struct {
    union {
        uint32_t narrow[WARP_SIZE];
        float f32[WARP_SIZE];
    };
    union {
        uint64_t wide[WARP_SIZE];
        double f64[WARP_SIZE];
    };
    Tag tags[WARP_SIZE];
    char padding[64]; // without it, all registers would fall in a quarter of the cache's sets
} Register;

typedef struct Instruction Instruction;
typedef struct Launch Launch;
typedef struct Warp Warp;

// Arithmetic: it fills all lanes of the outputs `d` from the inputs `s`, and the scheduler keeps those that are active.
typedef void Compute(const Instruction *in, Register *restrict d, const Register *const *s);

// Anything else: it acts on the warp itself.
typedef void Execute(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes);

typedef enum { ROUND_NEAREST, ROUND_ZERO, ROUND_DOWN, ROUND_UP, ROUND_AWAY } Rounding;

// A comparison is the set of outcomes for which it holds.
typedef enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 } Comparison;

typedef enum { LOGIC_NONE, LOGIC_AND, LOGIC_OR, LOGIC_XOR } Logic;

// Which inputs an output depends on, for following values that nobody wrote.
typedef enum { USES_ALL, USES_SELECTED, USES_AND, USES_OR } Dependence;

// Every kernel has these first.
enum { REGISTER_ZERO, REGISTER_SINK, REGISTER_CARRY, REGISTER_SCRATCH, FIXED_REGISTERS = REGISTER_SCRATCH + 4 };

enum { MAX_OUTPUTS = 8, MAX_INPUTS = 26, MAX_ACCESS_BYTES = 16 };

struct Instruction {
    Compute *compute; // one of these two is NULL
    Execute *execute;
    uint32_t guard; // REGISTER_ZERO where there is none
    bool guard_negated, wide_outputs;
    uint8_t output_count, input_count;
    uint32_t outputs[MAX_OUTPUTS], inputs[MAX_INPUTS];      // those past the counts are REGISTER_SINK and REGISTER_ZERO
    uint32_t wide_inputs, negated_inputs, predicate_inputs; // a bit for each
    int64_t offsets[2];                                     // of its addresses, which are its first inputs
    uint8_t group_sizes[MAX_OPERANDS];                      // the registers in each operand

    // A branch's instruction, or the first entry in the kernel's `lists` of a jump table or a call.
    uint32_t target, target_count;

    PtxType types[4];
    Space space;
    Rounding rounding;
    Comparison comparison;
    Logic logic;
    Dependence dependence;
    bool to_integer, flushes, saturates; // .rni and its like, .ftz, .sat
    bool is_volatile, releases;          // .volatile or any memory order; .release or .acq_rel
    bool is_column_major;                // of a matrix in memory
    unsigned m, n, k;                    // a matrix instruction's shape
    unsigned variant;                    // from its form, for code that serves several
    Compute *plain;                      // what `compute` wraps, if it has modifiers

    const char *opcode;
    Location location;
};

// Whether the opcode starts with one of some words, as "mul.wide.s32" does with "add mul".
bool opcode_among(const Instruction *in, const char *words);

typedef struct {
    Space space;
    const char *name;
    uint64_t address;
    size_t size;
    bool per_thread, is_dynamic; // the second is the shared memory whose size the launch gives
} KernelVariable;

typedef struct {
    const PtxFunction *source;
    uint32_t entry, first_register, register_count;
    size_t first_variable; // its results, and then its parameters
    bool has_locals;
} KernelFunction;

typedef enum {
    PRESET_LITERAL,
    PRESET_DYNAMIC_ADDRESS, // a literal that points into dynamic shared memory
    PRESET_THREAD,
    PRESET_BLOCK_SIZE,
    PRESET_BLOCK,
    PRESET_GRID_SIZE,
    PRESET_LANE,
    PRESET_WARP,
    PRESET_LANE_MASK, // the lanes that compare with this one as `value` says
    PRESET_DYNAMIC_SHARED,
} PresetKind;

// A register that has its value before the block starts.
typedef struct {
    uint32_t number;
    PresetKind kind;
    Literal value; // or an axis
} PresetRegister;

typedef struct {
    const PtxModule *module;
    LIST(Instruction) code;
    LIST(KernelFunction) functions; // the kernel itself is first
    LIST(KernelVariable) variables;
    LIST(PresetRegister) presets;
    // A jump table's instructions; or a call's function, and its results' and arguments' variables.
    LIST(uint32_t) lists;
    uint32_t register_count;
    size_t static_shared;
    unsigned narrowest_access; // of its writes, in bytes, and at most 4
    bool has_fence;
} Kernel;

// In a call's list, in place of a function.
#define CALL_THROUGH_POINTER UINT32_MAX
