// One row of the table of instructions. Each file of this folder has the rows for one group.
#pragma once

#include "sim/machine/warp.h"

typedef enum { OPERANDS_VALUES, OPERANDS_LABEL, OPERANDS_JUMP_TABLE, OPERANDS_CALL, OPERANDS_IGNORED } OperandsKind;

typedef struct {
    // The opcode less its types, state space, rounding, comparison, shape and hints: "mul.wide" for mul.wide.s32.
    const char *name;
    Compute *by_type[PTX_TYPE_COUNT]; // for the opcode's first type, or else
    Compute *compute;                 // for any, or else
    Execute *execute;
    unsigned variant;
    Dependence dependence;
    OperandsKind operands;
    bool no_output;                         // its first operand is an input too
    bool takes_carry, gives_carry;          // which is one more input, or output
    bool (*accepts)(const Instruction *in); // if it is not NULL, the shapes or sizes that are supported
} Form;

// Each ends with a row that has no name.
extern const Form integer_forms[], float_forms[], half_forms[], conversion_forms[], memory_forms[], atomic_forms[],
    async_copy_forms[], control_forms[], call_forms[], collective_forms[], matrix_forms[];

static inline uint32_t truth(bool value) { return value ? UINT32_MAX : 0; }

static inline bool compare(Comparison comparison, bool less, bool equal, bool greater) {
    return comparison & (less ? IS_LESS : equal ? IS_EQUAL : greater ? IS_GREATER : IS_UNORDERED);
}

// Finishes `setp`, whose comparison is in its first output: combines that with the third input, and fills in the second
// output, which is for the opposite comparison.
static inline void finish_setp(const Instruction *in, Register *restrict d, const Register *const *s) {
    if (!in->logic && in->output_count == 1) return;
    const uint32_t flip = in->negated_inputs >> 2 & 1 ? UINT32_MAX : 0;
    FOR_ALL_LANES (lane) {
        d[1].narrow[lane] = ~d[0].narrow[lane];
        for (unsigned i = 0; i < 2 && in->logic; i++) {
            const uint32_t own = d[i].narrow[lane], other = s[2]->narrow[lane] ^ flip;
            d[i].narrow[lane] = in->logic == LOGIC_AND  ? own & other
                                : in->logic == LOGIC_OR ? own | other
                                                        : own ^ other;
        }
    }
}
