#include "bench/worker/measure/buffers.h"

#include "bench/host/memory.h"
#include "bench/worker/measure/storage.h"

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
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        buffers.storage[operand] = storage_dense(problem, operand);
        buffers.bytes[operand] = problem_operand_bytes(problem, operand);
    }
    if (operation(problem.op)->first_is_scalar) buffers.bytes[OPERAND_FIRST] = 0;
    buffers.bytes[BUFFER_SCRATCH] = whole_words(scratch_bytes);
    return buffers;
}

static bool has_start(const Buffers *buffers) { return buffers->storage[BUFFER_START].lines > 0; }

static bool is_input(const Buffers *buffers, int buffer) {
    return buffer < OPERAND_OUT || (buffer == BUFFER_START && has_start(buffers));
}

static Operand operand_in(int buffer) { return buffer == BUFFER_START ? OPERAND_OUT : (Operand)buffer; }

static bool is_dense(const Buffers *buffers, int buffer) {
    return storage_is_dense(buffers->storage[buffer], buffers->problem, operand_in(buffer));
}

Buffers buffers_for_invocation(Backend *backend, Problem problem, const Invocation *invocation) {
    Buffers buffers = buffers_for(backend, problem, 0);
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        buffers.storage[operand] = invocation->storage[operand];
        if (buffers.bytes[operand]) buffers.bytes[operand] = storage_bytes(invocation->storage[operand]);
    }
    buffers.storage[BUFFER_START] = invocation->start;
    buffers.start_value = invocation->start_value;
    buffers.is_in_place = invocation->is_in_place;
    if (has_start(&buffers)) buffers.bytes[BUFFER_START] = storage_bytes(invocation->start);
    return buffers;
}

bool buffers_are_converted(const Buffers *buffers) {
    return has_start(buffers) || buffers->is_in_place || !is_dense(buffers, OPERAND_FIRST) ||
           !is_dense(buffers, OPERAND_SECOND) || !is_dense(buffers, OPERAND_OUT);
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
        const uint32_t word = is_input(buffers, buffer) ? beside_inputs : POISON;
        if (buffers->bytes[buffer] &&
            !backend->fill(backend, buffers->allocation[buffer], guarded_bytes(buffers, buffer), word, error))
            return false;
    }
    return true;
}

static bool refuse_memory(Error *error) {
    return fail(error, EXIT_USAGE, "there is no memory left to rearrange an operand: give a smaller --size");
}

// The buffer's own contents are the background, so that its padding stays poisoned.
static bool upload(Buffers *buffers, int buffer, const void *values, Error *error) {
    Backend *backend = buffers->backend;
    const size_t bytes = buffers->bytes[buffer];
    if (is_dense(buffers, buffer)) return backend->copy(backend, data(buffers, buffer), values, bytes, error);
    void *stored = host_allocate(bytes);
    bool ok = stored ? backend->copy(backend, stored, data(buffers, buffer), bytes, error) : refuse_memory(error);
    if (ok) storage_pack(buffers->storage[buffer], buffers->problem, operand_in(buffer), stored, values);
    ok = ok && backend->copy(backend, data(buffers, buffer), stored, bytes, error);
    host_release(stored, bytes);
    return ok;
}

// Gives every element of the output, or of its starting value, one value.
static bool upload_constant(Buffers *buffers, int buffer, double value, Error *error) {
    const Problem problem = buffers->problem;
    const size_t bytes = problem_operand_bytes(problem, OPERAND_OUT), count = problem_elements(problem, OPERAND_OUT);
    void *values = host_allocate(bytes);
    for (size_t i = 0; values && i < count; i++) put_value(problem.type, values, i, value);
    const bool ok = values ? upload(buffers, buffer, values, error) : refuse_memory(error);
    host_release(values, bytes);
    return ok;
}

// What the output starts as, or NULL.
static const void *start_of(const Buffers *buffers, const Inputs *inputs) {
    return inputs->data[buffers->is_in_place ? OPERAND_SECOND : OPERAND_OUT];
}

bool buffers_upload(Buffers *buffers, const Inputs *inputs, Error *error) {
    for (Operand operand = 0; operand < OPERAND_OUT; operand++)
        if (buffers->bytes[operand] && !upload(buffers, operand, inputs->data[operand], error)) return false;
    const void *start = start_of(buffers, inputs);
    if (!has_start(buffers)) return !start || upload(buffers, OPERAND_OUT, start, error);
    buffers->start = start;
    return start ? upload(buffers, BUFFER_START, start, error)
                 : upload_constant(buffers, BUFFER_START, buffers->start_value, error);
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
            (is_input(buffers, buffer) &&
             !backend->fingerprint(backend, start, bytes, &buffers->contents[buffer], error)))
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

// `word` is a pattern for the problem's type. A wider output gets the same value.
static bool fill_output(Buffers *buffers, uint32_t word, Error *error) {
    const Type type = buffers->problem.type;
    if (buffers->storage[OPERAND_OUT].type == type || word == 0 || word == POISON)
        return fill(buffers, OPERAND_OUT, word, error);
    const union {
        uint32_t words[2];
        double aligned;
    } pattern = {{word, word}};
    return upload_constant(buffers, OPERAND_OUT, value_at(type, &pattern, 0), error);
}

// An output whose starting value lies apart is poisoned, so that the function must read that value where it is. What
// it leaves unwritten is downloaded as the starting value, just as if the two were one buffer.
bool buffers_reset_output(Buffers *buffers, const Inputs *inputs, uint32_t word, Error *error) {
    const void *start = start_of(buffers, inputs);
    buffers->start = has_start(buffers) ? start : NULL;
    return (has_start(buffers) || fill(buffers, BUFFER_SCRATCH, POISON, error)) &&
           (start && !has_start(buffers) ? upload(buffers, OPERAND_OUT, start, error)
                                         : fill_output(buffers, start ? POISON : word, error)) &&
           restore_gap(buffers, error);
}

bool buffers_output_fingerprint(Buffers *buffers, uint64_t *sum, Error *error) {
    return buffers->backend->fingerprint(buffers->backend, data(buffers, OPERAND_OUT),
                                         whole_words(buffers->bytes[OPERAND_OUT]), sum, error);
}

bool buffers_download(Buffers *buffers, void *got, Error *error) {
    Backend *backend = buffers->backend;
    const size_t bytes = buffers->bytes[OPERAND_OUT];
    if (is_dense(buffers, OPERAND_OUT) && !buffers->start)
        return backend->copy(backend, got, data(buffers, OPERAND_OUT), bytes, error);
    void *stored = host_allocate(bytes);
    const bool ok =
        stored ? backend->copy(backend, stored, data(buffers, OPERAND_OUT), bytes, error) : refuse_memory(error);
    if (ok) storage_unpack(buffers->storage[OPERAND_OUT], buffers->problem, got, stored, buffers->start);
    host_release(stored, bytes);
    return ok;
}

bool buffers_inspect(Buffers *buffers, Findings *findings, Error *error) {
    Buffers now = *buffers;
    if (!buffers_seal(&now, error)) return false;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const Set reported = SET(has_start(buffers) ? (int)operand_in(buffer) : buffer);
        if (now.guards[buffer][0] != buffers->guards[buffer][0] || now.guards[buffer][1] != buffers->guards[buffer][1])
            findings->guards_hit |= reported;
        if (now.contents[buffer] != buffers->contents[buffer]) findings->inputs_modified |= reported;
    }
    return true;
}

void buffers_attach(const Buffers *buffers, const Inputs *inputs, Job *job) {
    job->first = data(buffers, OPERAND_FIRST);
    job->second = data(buffers, OPERAND_SECOND);
    job->out = data(buffers, OPERAND_OUT);
    job->scratch = data(buffers, BUFFER_SCRATCH);
    if (operation(buffers->problem.op)->first_is_scalar)
        job->scalar = value_at(buffers->problem.type, inputs->data[OPERAND_FIRST], 0);
}
