#include "sim/profile/dataflow.h"

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

static RegisterFacts known(unsigned bits, unsigned value) {
    bits = least(bits, TRACKED_BITS);
    return (RegisterFacts){true, bits, value % (1u << bits)};
}

static unsigned low_zeros(RegisterFacts a) { return (unsigned)__builtin_ctz(a.residue | 1u << a.known_bits); }

static RegisterFacts sum(RegisterFacts a, RegisterFacts b) {
    return known(least(a.known_bits, b.known_bits), a.residue + b.residue);
}

static RegisterFacts product(RegisterFacts a, RegisterFacts b) {
    return known(least(a.known_bits + low_zeros(b), b.known_bits + low_zeros(a)), a.residue * b.residue);
}

static RegisterFacts either(RegisterFacts a, RegisterFacts b) {
    if (!a.is_set || !b.is_set) return a.is_set ? a : b;
    RegisterFacts both = known(low_zeros(known(least(a.known_bits, b.known_bits), a.residue ^ b.residue)), a.residue);
    both.is_data = a.is_data || b.is_data;
    return both;
}

static RegisterFacts low_bits_of(const Instruction *in, const RegisterFacts *facts) {
    const RegisterFacts a = facts[in->inputs[0]], b = facts[in->inputs[1]], unknown = known(0, 0);
    const unsigned common = least(a.known_bits, b.known_bits);
    if (ptx_is_float(in->types[0]) || ptx_is_float(in->types[1]) || in->output_count > 1) return unknown;
    if (opcode_among(in, "mov cvt cvta")) return a;
    if (opcode_among(in, "add")) return sum(a, b);
    if (opcode_among(in, "sub")) return known(common, a.residue - b.residue);
    if (opcode_among(in, "mul.lo mul.wide")) return product(a, b);
    if (opcode_among(in, "mad.lo mad.wide")) return sum(product(a, b), facts[in->inputs[2]]);
    if (opcode_among(in, "shl"))
        return b.known_bits == TRACKED_BITS ? product(a, known(TRACKED_BITS, 1u << b.residue)) : known(low_zeros(a), 0);
    if (opcode_among(in, "and")) {
        const unsigned zeros = low_zeros(a) > low_zeros(b) ? low_zeros(a) : low_zeros(b);
        return known(zeros > common ? zeros : common, a.residue & b.residue);
    }
    if (opcode_among(in, "or")) return known(common, a.residue | b.residue);
    if (opcode_among(in, "xor")) return known(common, a.residue ^ b.residue);
    return opcode_among(in, "selp") ? either(a, b) : unknown;
}

// Returns whether it changed what is known of its outputs.
static bool learn_from(const Instruction *in, RegisterFacts *facts) {
    bool is_data = opcode_among(in, "ld ldu ldmatrix atom") && in->space != SPACE_PARAM, changed = false;
    for (unsigned i = 0; i < in->input_count; i++) {
        if (!facts[in->inputs[i]].is_set && in->compute) return false;
        is_data |= facts[in->inputs[i]].is_data;
    }
    RegisterFacts result = in->compute ? low_bits_of(in, facts) : known(0, 0);
    result.is_data = is_data && in->types[0] != PTX_PRED;
    for (unsigned i = 0; i < in->output_count; i++) {
        const RegisterFacts old = facts[in->outputs[i]], merged = either(old, result);
        changed |= !old.is_set || merged.known_bits != old.known_bits || merged.is_data != old.is_data;
        facts[in->outputs[i]] = merged;
    }
    return changed;
}

// An optimistic fixed-point iteration: facts start as strong as possible and weaken until none changes, which handles
// loops.
RegisterFacts *dataflow_analyse(const Kernel *kernel) {
    RegisterFacts *facts = allocate(kernel->register_count, sizeof *facts);
    for (uint32_t i = 0; i < kernel->register_count; i++) facts[i] = known(i == REGISTER_ZERO ? TRACKED_BITS : 0, 0);
    FOR_EACH (in, &kernel->code)
        for (unsigned i = 0; i < in->output_count; i++) facts[in->outputs[i]].is_set = false;
    FOR_EACH (preset, &kernel->presets)
        if (preset->kind == PRESET_LITERAL || preset->kind == PRESET_DYNAMIC_ADDRESS)
            facts[preset->number] = known(TRACKED_BITS, preset->value.narrow);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (in, &kernel->code) changed |= learn_from(in, facts);
    }
    return facts;
}
