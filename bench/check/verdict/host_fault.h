// A fault in the program around a kernel.
#pragma once

#include "bench/user/user_kernel.h"

typedef enum {
    HOST_SCRIPT,  // a finding in a Numba script
    HOST_POINTER, // a kernel is given memory that the GPU cannot reach
    HOST_NULL,
    HOST_SMALL_BUFFER,
    HOST_FAILED_COPY,
    HOST_SHORT_COPY,
    HOST_NO_COPY,      // an input is never uploaded, or the output never downloaded
    HOST_NOT_ZEROED,   // a total that the kernel adds to
    HOST_TOUCH,        // the host follows a device pointer
    HOST_EARLY_READ,   // of managed memory, before the kernel has finished
    HOST_WRONG_SIZES,  // the kernel is told of another size than its buffers have
    HOST_LATER_LAUNCH, // the last launch has another shape than the one that was judged, and fails
    HOST_PASS_SIZE,    // a sum's later pass is told of `bytes` elements, and the one before left `needed`
    HOST_LATER_PASS,   // a sum's later pass fails at its size, which is `bytes`
    HOST_EXCHANGED,    // the grid and the block

    // Only warnings:
    HOST_EARLY_CLOCK,
    HOST_SAMPLE_COPY, // a few elements of the output are copied back, which may be all that is wanted
    HOST_NO_COPIES,   // nothing at all is copied, as in a program that only launches its kernel
} HostFaultKind;

typedef struct {
    HostFaultKind kind;
    SourceLine line;
    Operand operand; // or OPERAND_COUNT
    size_t bytes, needed;
    ShortText text;     // the parameter's name, or why a copy failed
    Shape passed, held; // the size that is passed, and the one that the buffers have
    const ScriptFinding *finding;
} HostFault;

typedef LIST(HostFault) HostFaults;

static inline bool host_faults_have_error(const HostFaults *faults) {
    FOR_EACH (fault, faults)
        if (fault->kind < HOST_EARLY_CLOCK) return true;
    return false;
}

static inline bool host_faults_blame_launch(const HostFaults *faults) {
    FOR_EACH (fault, faults)
        if (fault->kind == HOST_EXCHANGED || fault->kind == HOST_WRONG_SIZES) return true;
    return false;
}
