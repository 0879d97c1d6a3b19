#include "bench/host/memory.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

#include "core/hash.h"

// Operands of any type are handled as 32-bit words.
typedef uint32_t __attribute__((may_alias)) Word;

typedef struct {
    Word *to;
    const Word *from;
    uint32_t word;
    atomic_uint_fast64_t sum;
} MemoryTask;

void *host_allocate(size_t bytes) {
    void *buffer = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer == MAP_FAILED) return NULL;
    // Some distributions give huge pages unasked and some only on request, so asking makes machines comparable.
    madvise(buffer, bytes, MADV_HUGEPAGE);
    return buffer;
}

void host_release(void *buffer, size_t bytes) {
    if (buffer) munmap(buffer, bytes);
}

static void fill_range(void *context, size_t begin, size_t end) {
    const MemoryTask *task = context;
    Word *to = task->to;
    const uint32_t word = task->word;
    for (size_t i = begin; i < end; i++) to[i] = word;
}

static void copy_range(void *context, size_t begin, size_t end) {
    const MemoryTask *task = context;
    memcpy(task->to + begin, task->from + begin, (end - begin) * sizeof(Word));
}

static void fingerprint_range(void *context, size_t begin, size_t end) {
    MemoryTask *task = context;
    uint64_t sum = 0;
    for (size_t i = begin; i < end; i++) sum += fingerprint_term(task->from[i], i);
    task->sum += sum;
}

void host_fill(const ThreadTeam *team, void *buffer, size_t bytes, uint32_t word) {
    parallel_for(team, bytes / sizeof(Word), 1, fill_range, &(MemoryTask){.to = buffer, .word = word});
}

void host_copy(const ThreadTeam *team, void *to, const void *from, size_t bytes) {
    parallel_for(team, bytes / sizeof(Word), 1, copy_range, &(MemoryTask){.to = to, .from = from});
    const size_t whole = bytes / sizeof(Word) * sizeof(Word); // an odd number of f16 leaves half a word
    memcpy((char *)to + whole, (const char *)from + whole, bytes - whole);
}

uint64_t host_fingerprint(const ThreadTeam *team, const void *buffer, size_t bytes) {
    MemoryTask task = {.from = buffer};
    parallel_for(team, bytes / sizeof(Word), 1, fingerprint_range, &task);
    return task.sum;
}
