// Holds the buffers and copies in the log of host code against what one launch needs.
#pragma once

#include "bench/check/verdict/host_fault.h"

typedef struct {
    const UserKernel *kernel;
    const HostRun *run;
    Problem problem;
    const HostCall *launch;
    HostFaults *faults;
    const Call *call;
} Audit;

void audit_add_fault(const Audit *audit, const HostCall *call, HostFault fault);

// An operand may be of a wider type than the problem's.
size_t audit_element_bytes(const Audit *audit, Operand operand);

size_t audit_operand_bytes(const Audit *audit, Operand operand);
bool buffer_holds(const HostCall *buffer, uint64_t address);
bool buffer_is_passed(const HostCall *call, const HostCall *buffer);
bool run_copies_anything(const HostRun *run);
bool run_uses_host_memory(const HostRun *run);

// How many partial sums the launch leaves, or else 1.
size_t audit_output_parts(const Audit *audit);

// The launch through which the output leaves, if it is not itself copied back; or NULL.
const HostCall *audit_next_pass(const Audit *audit);

void audit_buffer(const Audit *audit, const HostCall *buffer, Operand operand);

// An input that is in a variable. Another kernel may fill a __device__ one by its name, which the log does not show.
void audit_variable(const Audit *audit, size_t slot, bool knows_size);

// A total that is added to must be set first. Earlier launches may only warm up, so the last one decides. The host's
// own stores to managed memory are not seen.
void audit_total(const Audit *audit);

// These need no knowledge of the operands.
void audit_calls(const Audit *audit);
