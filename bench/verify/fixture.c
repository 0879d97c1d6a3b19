#include "bench/verify/fixture.h"

#include "bench/host/memory.h"
#include "bench/verify/checksums.h"

size_t fixture_bytes(Problem problem) {
    return INPUTS_KIND_COUNT * (inputs_bytes(problem) + answer_bytes(problem)) +
           problem_operand_bytes(problem, OPERAND_OUT) +
           (operation(problem.op)->product ? checksums_bytes(problem) : 0);
}

bool fixture_holds(const Fixture *fixture, Problem problem, uint32_t seed) {
    return fixture->got && fixture->inputs[0].seed == seed && problem_equal(fixture->inputs[0].problem, problem);
}

bool fixture_make(Fixture *fixture, const ThreadTeam *team, Problem problem, uint32_t seed) {
    bool ok = true;
    for (InputsKind kind = 0; kind < INPUTS_KIND_COUNT && ok; kind++) {
        fixture->inputs[kind] = (Inputs){problem, kind, seed, team};
        ok = inputs_make(&fixture->inputs[kind]);
        if (ok) sample_elements(&fixture->inputs[kind], &fixture->sampled[kind]);
    }
    const size_t bytes = problem_operand_bytes(problem, OPERAND_OUT);
    fixture->got = ok ? host_allocate(bytes) : NULL;
    if (!fixture->got) {
        fixture_free(fixture);
        return false;
    }
    host_fill(team, fixture->got, bytes, 0); // so that no download is charged for its page faults
    return true;
}

void fixture_set_precision(Fixture *fixture, int precision) {
    if (fixture->inputs[0].precision == precision) return;
    for (InputsKind kind = 0; kind < INPUTS_KIND_COUNT; kind++) inputs_set_precision(&fixture->inputs[kind], precision);
    sample_elements(&fixture->inputs[INPUTS_EXACT], &fixture->sampled[INPUTS_EXACT]); // its witnesses have changed
}

void fixture_free(Fixture *fixture) {
    if (fixture->got) host_release(fixture->got, problem_operand_bytes(fixture->inputs[0].problem, OPERAND_OUT));
    fixture->got = NULL;
    for (InputsKind kind = 0; kind < INPUTS_KIND_COUNT; kind++) inputs_free(&fixture->inputs[kind]);
}
