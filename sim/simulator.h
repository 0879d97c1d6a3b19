// The simulator as a GPU: what the stand-in for cudart (sim/runtime) needs of it. That is compiled on the user's
// machine with this header, which therefore includes nothing of ours, and calls these functions in the program that
// loads it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The card that is simulated has the limits of an A100.
enum {
    SIM_CAPABILITY = 80,
    SIM_MULTIPROCESSORS = 108,
    SIM_BLOCK_THREADS = 1024,
    SIM_BLOCK_DEPTH = 64,
    SIM_GRID_SIDE = 65535, // along y and z
    SIM_REGISTERS = 65536, // of a block, and of a multiprocessor
    SIM_SHARED_BYTES = 48 << 10,
    SIM_SHARED_BYTES_OPT_IN = 163 << 10,
    SIM_SHARED_BYTES_RESERVED = 1 << 10, // for each block
    SIM_MULTIPROCESSOR_THREADS = 2048,
    SIM_MULTIPROCESSOR_BLOCKS = 32,
    SIM_MEMORY_MIB = 2048,
};

// Memory that is on the device alone lies from here on.
#define SIM_DEVICE_BASE UINT64_C(0xffff800000000000)

typedef struct Simulator Simulator;
typedef struct SimModule SimModule;

// Like a real one, a fault fails all that follows it.
typedef enum { SIM_NO_FAULT, SIM_BAD_ADDRESS, SIM_MISALIGNED, SIM_ASSERTION, SIM_TRAP, SIM_HANG } SimFault;

Simulator *sim_open(void);
void sim_close(Simulator *simulator);
SimFault sim_fault(const Simulator *simulator);

// How many runs have begun (sim/host_run.h). Each begins with no fault.
uint64_t sim_runs(const Simulator *simulator);

// These end the run, and return to its caller.
_Noreturn void sim_unsupported(Simulator *simulator, const char *what);
_Noreturn void sim_exit(Simulator *simulator, int status);

// `fatbin` is what nvcc passes to __cudaRegisterFatBinary. It is read when it is first needed.
SimModule *sim_load(Simulator *simulator, const void *fatbin);

// The address of a __device__, __constant__ or __managed__ variable, or NULL.
void *sim_variable(SimModule *module, const char *name);

typedef struct {
    int registers;
    int bound_threads, fitting_threads; // the most in a block: by __launch_bounds__, and by its registers
    size_t shared_bytes, local_bytes;
} SimKernelFacts;

SimKernelFacts sim_kernel_facts(SimModule *module, const char *name);

typedef enum { SIM_LIMIT_THREADS, SIM_LIMIT_BLOCKS, SIM_LIMIT_REGISTERS, SIM_LIMIT_SHARED } SimLimit;

typedef struct {
    int blocks; // on a multiprocessor at once
    SimLimit limit;
} SimOccupancy;

// What one multiprocessor can hold.
typedef struct {
    int threads, blocks, registers;
    size_t shared_bytes, reserved_bytes; // the second is of the shared memory, for each block
} SimMultiprocessor;

#define SIM_MULTIPROCESSOR                                                                                             \
    ((SimMultiprocessor){SIM_MULTIPROCESSOR_THREADS, SIM_MULTIPROCESSOR_BLOCKS, SIM_REGISTERS,                         \
                         SIM_SHARED_BYTES_OPT_IN + SIM_SHARED_BYTES_RESERVED, SIM_SHARED_BYTES_RESERVED})

SimOccupancy sim_occupancy(SimMultiprocessor room, int registers, int threads, size_t shared_bytes);

// Runs the kernel to its end, unless `refusal` says why the card would not.
void sim_launch(SimModule *module, const char *kernel, const unsigned grid[3], const unsigned block[3],
                size_t shared_bytes, void *const *arguments, const char *refusal);

// The host cannot touch memory that is on the device alone.
typedef enum { SIM_ON_HOST, SIM_ON_DEVICE, SIM_PINNED, SIM_MANAGED } SimMemoryKind;

typedef struct {
    SimMemoryKind kind; // SIM_ON_HOST if the address is in no allocation
    char *base;
    size_t size;
} SimAllocation;

void *sim_allocate(Simulator *simulator, size_t bytes, SimMemoryKind kind); // or NULL
bool sim_release(Simulator *simulator, void *address);
SimAllocation sim_find(const Simulator *simulator, const void *address);
size_t sim_bytes_used(const Simulator *simulator);

// These fail, and do nothing, if they would go outside an allocation. Bytes that nobody wrote are not copied to the
// host.
bool sim_copy(Simulator *simulator, void *to, const void *from, size_t bytes);
bool sim_fill(Simulator *simulator, void *to, int byte, size_t bytes);

typedef struct {
    const void *address;
    const char *type;              // as PTX names it; with NULL, this is the number 1
    int64_t row_step, column_step; // in elements
} SimMatrix;

// C = alpha·A·B + beta·C
typedef struct {
    const char *call;
    int m, n, k;
    SimMatrix alpha, a, b, beta, c;
    const char *rounded_to; // a type that A and B are narrowed to first, or NULL
} SimProduct;

// As a library's kernel would, under the same checks.
void sim_multiply(Simulator *simulator, const SimProduct *product);

typedef enum {
    SIM_ALLOCATE,
    SIM_COPY,
    SIM_FILL,
    SIM_LAUNCH,
    SIM_LIBRARY, // a library's call, with its output as `to`
    SIM_WAIT,
    SIM_CLOCK,
    SIM_TOUCH,    // the host's own access to memory that is the device's, or that a kernel may still be using
    SIM_VARIABLE, // no call: a __device__ or __constant__ variable that starts as zeros lies at `to`
} SimCallKind;

// Adds a call to the log, if one is kept (sim/host_log.h). `failure` is NULL if it succeeded.
void sim_note(Simulator *simulator, SimCallKind kind, const void *to, const void *from, size_t bytes,
              const char *failure);
