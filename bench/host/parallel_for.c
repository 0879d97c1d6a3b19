#include "bench/host/parallel_for.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "bench/host/quota.h"
#include "core/list.h"
#include "cpu/topology.h"

// Less work than this is done sooner than a thread starts.
enum { MIN_SHARE = 1 << 17 };

typedef struct {
    RangeTask task;
    void *context;
    size_t begin, end;
    pthread_t thread;
    bool started;
} Share;

Crew crew_of_machine(void) {
    Crew crew = {.cpus = allowed_cpus()};
    const int allowed = CPU_COUNT(&crew.cpus), quota = cpu_quota("");
    crew.size = quota < allowed ? quota : allowed;
    return crew;
}

static void *run_share(void *argument) {
    const Share *share = argument;
    share->task(share->context, share->begin, share->end);
    return NULL;
}

void crew_run(const Crew *crew, size_t count, size_t item_cost, RangeTask task, void *context) {
    size_t threads = count * item_cost / MIN_SHARE;
    if (threads > (size_t)crew->size) threads = crew->size;
    if (threads > count) threads = count;
    if (threads <= 1) {
        task(context, 0, count);
        return;
    }

    pthread_attr_t attributes; // a new thread would inherit this one's mask, which may be a single core
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof crew->cpus, &crew->cpus);
    Share *shares = allocate(threads, sizeof *shares);
    for (size_t i = 0; i < threads; i++) {
        shares[i] = (Share){task, context, count * i / threads, count * (i + 1) / threads};
        shares[i].started = pthread_create(&shares[i].thread, &attributes, run_share, &shares[i]) == 0;
        if (!shares[i].started) run_share(&shares[i]);
    }
    for (size_t i = 0; i < threads; i++)
        if (shares[i].started) pthread_join(shares[i].thread, NULL);
    free(shares);
    pthread_attr_destroy(&attributes);
}
