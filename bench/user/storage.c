#include "bench/user/storage.h"

// An array like a[MAX][MAX] gets all of its rows, in case the function clears it whole, up to this many elements.
enum { MOST_PADDED_ELEMENTS = 1 << 20 };

// Three sizes that differ, so that a side shows which of them it is.
static const Shape DISTINCT = {101, 102, 103};

static String side_name(size_t side) {
    return stringf(side == DISTINCT.m ? "m" : side == DISTINCT.n ? "n" : side == DISTINCT.k ? "k" : "%zu", side);
}

Sides operand_sides(Op op, Operand operand) {
    Problem problem = {op, TYPE_F32, shape_for(op, DISTINCT.m, DISTINCT.n, DISTINCT.k)};
    if (problem.shape.filter) problem.shape.filter = DISTINCT.k;
    const size_t columns = problem_row_length(problem, operand);
    Sides sides = {side_name(problem_elements(problem, operand) / columns), side_name(columns),
                   .is_vector = columns == 1};
    sides.elements = sides.is_vector ? sides.rows : stringf("%s*%s", sides.rows.text, sides.columns.text);
    return sides;
}

bool output_is_matrix(Op op) { return operation(op)->has_m && !operand_sides(op, OPERAND_OUT).is_vector; }

Operand role_storage_operand(Op op, const char *role) {
    return role_is_start(op, role) ? OPERAND_OUT : role_operand(op, role);
}

static Storage without_padding(const Call *call, Problem problem, Operand operand) {
    const size_t columns = problem_row_length(problem, operand), rows = problem_elements(problem, operand) / columns;
    const bool column_major = (call->column_major & SET(operand)) && !operand_sides(problem.op, operand).is_vector;
    return (Storage){problem.type, column_major, column_major ? rows : columns, column_major ? columns : rows};
}

Storage storage_for(const Call *call, Problem problem, Operand operand, GemmlabSlot slot) {
    Storage storage = without_padding(call, problem, operand);
    if (slot_has_type(slot)) storage.type = (Type)slot.element;
    GemmlabShape launch;
    if (operand == OPERAND_OUT && call->has_partial_sums && call_shape(call, problem, &launch))
        storage.lines = (size_t)fmax(1, (double)launch.grid[0] * launch.grid[1] * launch.grid[2]),
        storage.has_partial_sums = true;
    if (slot.width <= storage.pitch) return storage;
    storage.pitch = slot.width;
    if (!slot.capacity && storage.lines < slot.width && slot.width * slot.width <= MOST_PADDED_ELEMENTS)
        storage.lines = slot.width;
    return storage;
}

// A fixed size that is not square gets no padding. It is only a guess from the file's constants, and with padding a
// loop that stops short would pass as a smaller size.
bool storage_suits_width(const Call *call, Problem problem, Operand operand, GemmlabSlot slot) {
    const size_t needed = without_padding(call, problem, operand).pitch;
    const bool may_pad = !call->fixed.n || shape_is_square(call->fixed);
    return !slot.width || needed == slot.width || (needed < slot.width && may_pad);
}

size_t storage_widest(GemmlabSlot slot) {
    if (slot.width || !slot.capacity || !slot_has_type(slot)) return slot.width;
    if (slot.kind == GEMMLAB_ROWS) return slot.capacity / sizeof(void *);
    return (size_t)sqrt((double)slot.capacity / (double)type_size((Type)slot.element));
}
