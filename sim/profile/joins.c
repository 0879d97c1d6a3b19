#include "sim/profile/joins.h"

enum { MAX_MEMBERS = MAX_ACCESS_BYTES };

typedef struct {
    const Kernel *kernel;
    const RegisterFacts *facts;
    bool *is_target; // of a branch, for each instruction
    Join *joins;
} Joiner;

static bool is_load(const Instruction *in) { return in->output_count > 0; }

static bool is_joinable(const Instruction *in) {
    return in->space == SPACE_SHARED && !in->is_volatile && opcode_among(in, "ld st");
}

static unsigned bytes_moved(const Instruction *in) {
    return (is_load(in) ? in->output_count : in->group_sizes[1]) * ptx_types[in->types[0]].bytes;
}

// Whether `first` cannot be joined to anything past `later`.
static bool separates(const Instruction *first, const Instruction *later) {
    for (unsigned i = 0; i < later->output_count; i++)
        if (later->outputs[i] == first->inputs[0]) return true;
    if (later->compute) return false;
    if (!opcode_among(later, "ld ldu st")) return true;
    return (later->space == SPACE_SHARED || later->space == SPACE_GENERIC) && is_load(later) != is_load(first);
}

// Tries to cover the aligned `width` bytes around an instruction's address. A load may leave a quarter of them unused.
static bool join_from(Joiner *joiner, size_t start, unsigned width) {
    const Instruction *code = joiner->kernel->code.items, *first = &code[start];
    const RegisterFacts base = joiner->facts[first->inputs[0]];
    if (1u << base.known_bits < width || bytes_moved(first) >= width) return false;
    const int64_t lowest = first->offsets[0] - (int64_t)(((uint64_t)first->offsets[0] + base.residue) % width);
    size_t members[MAX_MEMBERS], count = 0;
    uint32_t covered = 0;
    for (size_t i = start; i < joiner->kernel->code.count && count < MAX_MEMBERS; i++) {
        const Instruction *in = &code[i];
        if (i > start && (joiner->is_target[i] || separates(first, in))) break;
        const uint64_t place = (uint64_t)(in->offsets[0] - lowest);
        if (!is_joinable(in) || joiner->joins[i].is_absorbed || in->inputs[0] != first->inputs[0] ||
            in->guard != first->guard || place >= width)
            continue;
        covered |= ((1u << bytes_moved(in)) - 1) << place;
        members[count++] = i;
    }
    if ((unsigned)__builtin_popcount(covered) < (is_load(first) ? width - width / 4 : width)) return false;
    joiner->joins[start].bytes = width;
    for (size_t i = 1; i < count; i++) joiner->joins[members[i]].is_absorbed = true;
    return true;
}

Join *joins_find(const Kernel *kernel, const RegisterFacts *facts) {
    const size_t count = kernel->code.count;
    Joiner joiner = {kernel, facts, allocate(count + 1, sizeof(bool)), allocate(count, sizeof(Join))};
    FOR_EACH (in, &kernel->code)
        if (opcode_among(in, "bra")) joiner.is_target[in->target] = true;
    for (size_t i = 0; i < count; i++) {
        if (!is_joinable(&kernel->code.items[i]) || joiner.joins[i].is_absorbed) continue;
        for (unsigned width = MAX_ACCESS_BYTES; width > 1 && !join_from(&joiner, i, width);) width /= 2;
    }
    free(joiner.is_target);
    return joiner.joins;
}
