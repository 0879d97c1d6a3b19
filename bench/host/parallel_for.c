#include "bench/host/parallel_for.h"

#include <pthread.h>
#include <stdbool.h>

#include "bench/host/quota.h"
#include "core/list.h"
#include "cpu/topology.h"

// Less work than this is done sooner than a thread starts.
enum { MIN_CHUNK = 1 << 17 };

typedef struct {
    RangeTask task;
    void *context;
    size_t begin, end;
    pthread_t thread;
    bool started;
} Chunk;

ThreadTeam available_threads(void) {
    ThreadTeam team = {.cpus = allowed_cpus()};
    const int allowed = CPU_COUNT(&team.cpus), quota = cpu_quota("");
    team.size = quota < allowed ? quota : allowed;
    return team;
}

static void *run_chunk(void *argument) {
    const Chunk *chunk = argument;
    chunk->task(chunk->context, chunk->begin, chunk->end);
    return NULL;
}

void parallel_for(const ThreadTeam *team, size_t count, size_t item_cost, RangeTask task, void *context) {
    size_t threads = count * item_cost / MIN_CHUNK;
    if (threads > (size_t)team->size) threads = team->size;
    if (threads > count) threads = count;
    if (threads <= 1) {
        task(context, 0, count);
        return;
    }

    pthread_attr_t attributes; // a new thread would inherit this one's mask, which may be a single core
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof team->cpus, &team->cpus);
    Chunk *chunks = allocate(threads, sizeof *chunks);
    for (size_t i = 0; i < threads; i++) {
        chunks[i] = (Chunk){task, context, count * i / threads, count * (i + 1) / threads};
        chunks[i].started = pthread_create(&chunks[i].thread, &attributes, run_chunk, &chunks[i]) == 0;
        if (!chunks[i].started) run_chunk(&chunks[i]);
    }
    for (size_t i = 0; i < threads; i++)
        if (chunks[i].started) pthread_join(chunks[i].thread, NULL);
    free(chunks);
    pthread_attr_destroy(&attributes);
}
