#include "bench/worker/measure/buffers.h"

// A stray write lands in a guard, and a stray read brings back NaN, which spoils the result.
enum { GUARD_BYTES = 64 * 1024 };

// Memory is filled and fingerprinted in words. An odd number of f16 leaves half of one before the guard.
static size_t whole_words(size_t bytes) { return (bytes + 3) / 4 * 4; }

static size_t guarded_bytes(const Buffers *buffers, int buffer) {
    return buffers->bytes[buffer] ? whole_words(buffers->bytes[buffer]) + 2 * buffers->guard_bytes : 0;
}

static char *data(const Buffers *buffers, int buffer) {
    return buffers->allocation[buffer] ? buffers->allocation[buffer] + buffers->guard_bytes : NULL;
}

Buffers buffers_for(Backend *backend, Problem problem, size_t scratch_bytes) {
    Buffers buffers = {backend, problem, GUARD_BYTES};
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        buffers.bytes[operand] = problem_operand_bytes(problem, operand);
    if (operation(problem.op)->first_is_scalar) buffers.bytes[OPERAND_FIRST] = 0;
    buffers.bytes[BUFFER_SCRATCH] = whole_words(scratch_bytes);
    return buffers;
}

size_t buffers_total_bytes(const Buffers *buffers) {
    size_t total = 0;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) total += guarded_bytes(buffers, buffer);
    return total;
}

bool buffers_allocate(Buffers *buffers) {
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (!buffers->bytes[buffer] || buffers->allocation[buffer]) continue;
        buffers->allocation[buffer] = buffers->backend->allocate(buffers->backend, guarded_bytes(buffers, buffer));
        if (!buffers->allocation[buffer]) return false;
    }
    return true;
}

void buffers_release(Buffers *buffers) {
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (buffers->allocation[buffer])
            buffers->backend->release(buffers->backend, buffers->allocation[buffer], guarded_bytes(buffers, buffer));
        buffers->allocation[buffer] = NULL;
    }
}

bool buffers_poison(Buffers *buffers, uint32_t beside_inputs, Error *error) {
    Backend *backend = buffers->backend;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const uint32_t word = buffer < OPERAND_OUT ? beside_inputs : POISON;
        if (buffers->bytes[buffer] &&
            !backend->fill(backend, buffers->allocation[buffer], guarded_bytes(buffers, buffer), word, error))
            return false;
    }
    return true;
}

static bool upload(Buffers *buffers, const Inputs *inputs, Operand operand, Error *error) {
    return buffers->backend->copy(buffers->backend, data(buffers, operand), inputs->data[operand],
                                  buffers->bytes[operand], error);
}

bool buffers_upload(Buffers *buffers, const Inputs *inputs, Error *error) {
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (buffers->bytes[operand] && inputs->data[operand] && !upload(buffers, inputs, operand, error)) return false;
    return true;
}

bool buffers_seal(Buffers *buffers, Error *error) {
    Backend *backend = buffers->backend;
    const size_t guard = buffers->guard_bytes;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const size_t bytes = whole_words(buffers->bytes[buffer]), gap = bytes - buffers->bytes[buffer];
        if (!bytes) continue;
        const char *start = data(buffers, buffer);
        uint32_t in_gap = 0;
        if (gap && !backend->copy(backend, &in_gap, start + bytes - gap, gap, error)) return false;
        if (!backend->fingerprint(backend, start - guard, guard, &buffers->guards[buffer][0], error) ||
            !backend->fingerprint(backend, start + bytes, guard, &buffers->guards[buffer][1], error) ||
            (buffer < OPERAND_OUT && !backend->fingerprint(backend, start, bytes, &buffers->contents[buffer], error)))
            return false;
        buffers->guards[buffer][1] += in_gap;
    }
    return true;
}

static bool fill(Buffers *buffers, int buffer, uint32_t word, Error *error) {
    const size_t bytes = whole_words(buffers->bytes[buffer]);
    return !bytes || buffers->backend->fill(buffers->backend, data(buffers, buffer), bytes, word, error);
}

// The half word after an odd number of f16 belongs to the guard, but is filled with the output.
static bool restore_gap(Buffers *buffers, Error *error) {
    const size_t bytes = buffers->bytes[OPERAND_OUT], gap = whole_words(bytes) - bytes;
    return !gap || buffers->backend->copy(buffers->backend, data(buffers, OPERAND_OUT) + bytes, &(uint32_t){POISON},
                                          gap, error);
}

bool buffers_reset_output(Buffers *buffers, const Inputs *inputs, uint32_t word, Error *error) {
    return fill(buffers, BUFFER_SCRATCH, POISON, error) &&
           (inputs->data[OPERAND_OUT] ? upload(buffers, inputs, OPERAND_OUT, error)
                                      : fill(buffers, OPERAND_OUT, word, error)) &&
           restore_gap(buffers, error);
}

bool buffers_output_fingerprint(Buffers *buffers, uint64_t *sum, Error *error) {
    return buffers->backend->fingerprint(buffers->backend, data(buffers, OPERAND_OUT),
                                         whole_words(buffers->bytes[OPERAND_OUT]), sum, error);
}

bool buffers_download(Buffers *buffers, void *got, Error *error) {
    return buffers->backend->copy(buffers->backend, got, data(buffers, OPERAND_OUT), buffers->bytes[OPERAND_OUT],
                                  error);
}

bool buffers_inspect(Buffers *buffers, Findings *findings, Error *error) {
    Buffers now = *buffers;
    if (!buffers_seal(&now, error)) return false;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (now.guards[buffer][0] != buffers->guards[buffer][0] || now.guards[buffer][1] != buffers->guards[buffer][1])
            findings->guards_hit |= SET(buffer);
        if (buffer < OPERAND_OUT && now.contents[buffer] != buffers->contents[buffer])
            findings->inputs_modified |= SET(buffer);
    }
    return true;
}

void buffers_attach(const Buffers *buffers, const Inputs *inputs, Job *job) {
    job->first = data(buffers, OPERAND_FIRST);
    job->second = data(buffers, OPERAND_SECOND);
    job->out = data(buffers, OPERAND_OUT);
    job->scratch = data(buffers, BUFFER_SCRATCH);
    if (!job->first) job->scalar = value_at(buffers->problem.type, inputs->data[OPERAND_FIRST], 0);
}
