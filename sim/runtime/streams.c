// Streams and events.
#include <stdlib.h>

#include "sim/runtime/runtime.h"

struct CUstream_st {
    char unused;
};

struct CUevent_st {
    bool is_recorded, is_timed;
};

cudaError_t cudaDeviceSynchronize(void) { return runtime_wait(); }

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    *stream = calloc(1, sizeof **stream);
    return runtime_result(cudaSuccess);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) { return cudaStreamCreate(stream); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    return cudaStreamCreate(stream);
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return runtime_wait(); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return runtime_wait(); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return runtime_result(cudaSuccess);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    free(stream);
    return runtime_result(stream ? cudaSuccess : cudaErrorInvalidResourceHandle);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *context) {
    function(context);
    return runtime_result(cudaSuccess);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    *event = calloc(1, sizeof **event);
    if (*event) (*event)->is_timed = !(flags & cudaEventDisableTiming);
    return runtime_result(cudaSuccess);
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return runtime_wait(); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return runtime_wait(); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    if (event) event->is_recorded = true;
    return runtime_result(event ? cudaSuccess : cudaErrorInvalidResourceHandle);
}

// The simulator keeps no time. Every interval is 1 ms, since programs divide by it.
cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
    if (!start || !end || !start->is_recorded || !end->is_recorded || !start->is_timed || !end->is_timed)
        return runtime_result(cudaErrorInvalidResourceHandle);
    *ms = 1;
    return runtime_wait();
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    free(event);
    return runtime_result(event ? cudaSuccess : cudaErrorInvalidResourceHandle);
}
