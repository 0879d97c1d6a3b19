// How a call's operands lie in memory: as --layout says, and as the types of their slots demand.
#pragma once

#include "bench/user/call.h"

static inline bool slot_holds_operand(GemmlabSlot slot) {
    return slot.kind == GEMMLAB_POINTER || slot.kind == GEMMLAB_ROWS;
}

// Whether it holds elements of one of our types.
static inline bool slot_has_type(GemmlabSlot slot) {
    return slot_holds_operand(slot) && slot.element != GEMMLAB_UNTYPED && slot.element != GEMMLAB_UNSUPPORTED;
}

// An operand's sides, as expressions: m and k for the A of gemm, and n and 1 for a vector.
typedef struct {
    String rows, columns, elements;
    bool is_vector;
} Sides;

Sides operand_sides(Op op, Operand operand);

// Both of its sides are sizes, so that a launch may have two dimensions.
bool output_is_matrix(Op op);

// The operand whose shape a role has, or OPERAND_COUNT. A starting value has the output's.
Operand role_storage_operand(Op op, const char *role);

Storage storage_for(const Call *call, Problem problem, Operand operand, GemmlabSlot slot);

// Whether rows of the slot's fixed width, if it has one, can hold the operand's.
bool storage_suits_width(const Call *call, Problem problem, Operand operand, GemmlabSlot slot);

// The longest side of a square matrix that the slot has room for, or 0 if any will do.
size_t storage_widest(GemmlabSlot slot);
