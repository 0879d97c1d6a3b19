// An ordinary program opens a region with `#pragma acc data copyin(...) copyout(...)`. Here it is taken apart, so that
// allocation, upload and download are timed one by one, and the worker can put guard zones round each array.
#include "kernels/openacc/region.h"

#include <openacc.h>
#include <sys/mman.h>

// OpenACC knows an array by its host address. Ours is reserved but cannot be read, so code that ran on the host, or
// handed cuBLAS a host pointer, would crash: it could never be given a time.
static void *create(size_t bytes) {
    char *array = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (array == MAP_FAILED) return NULL;
#pragma acc enter data create(array[:bytes])
    return acc_deviceptr(array);
}

static void *host_address(const void *on_gpu) { return on_gpu ? acc_hostptr((void *)on_gpu) : NULL; }

static void release(void *buffer, size_t bytes) {
    char *array = host_address(buffer);
#pragma acc exit data delete (array[:bytes])
    munmap(array, bytes);
}

// These are `update device` and `update self`, for data that lies elsewhere on the host.
static void copy(void *to, const void *from, size_t bytes) {
    if (host_address(to))
        acc_memcpy_to_device(to, (void *)from, bytes);
    else
        acc_memcpy_from_device(to, (void *)from, bytes);
}

static void enter(Job *job) {
    job->first = host_address(job->first);
    job->second = host_address(job->second);
    job->out = host_address(job->out);
    job->scratch = host_address(job->scratch);
#pragma acc enter data copyin(job[:1])
}

static void leave(Job *job) {
    if (!acc_is_present(job, sizeof *job)) return;
#pragma acc wait(QUEUE)
    // libgomp frees the arguments of past launches at its next allocation, which should not be one that is timed.
    acc_free(acc_malloc(1));
#pragma acc exit data delete (job[:1])
}

const DataRegion openacc_region = {create, release, copy, enter, leave};
