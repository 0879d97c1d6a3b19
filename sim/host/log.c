// Keeps the log of sim/host_log.h, and catches the host's accesses to the device's memory.
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/host/state.h"

// For the handler of SIGSEGV.
static Simulator *logged;

static const void *object_at(const void *address) {
    Dl_info place;
    return dladdr(address, &place) ? place.dli_fbase : NULL;
}

HostCall *log_add(Simulator *simulator, SimCallKind kind, const char *failure) {
    HostLog *log = simulator->log;
    if (!log) return NULL;
    log->wanted_input |= feof(stdin) && kind <= SIM_LAUNCH;
    log->is_full = log->count == MAX_HOST_CALLS;
    if (log->wanted_input || log->is_full) return NULL;
    HostCall *call = &log->calls[log->count++];
    *call = (HostCall){kind, .failure = short_text("%s", failure ? failure : "")};
    void *stack[4 * MAX_FRAMES];
    const int depth = backtrace(stack, COUNT(stack));
    for (int i = 0, kept = 0; i < depth && kept < MAX_FRAMES; i++) {
        if (object_at(stack[i]) != simulator->logged_object) continue;
        // A frame has the address after its call, but the one that a signal interrupts has the instruction's own.
        const bool is_interrupted = kind == SIM_TOUCH && i >= 2 && object_at(stack[i - 2]) == object_at(&logged);
        call->frames[kept++] =
            (uint32_t)((const char *)stack[i] - (const char *)simulator->logged_object - !is_interrupted);
    }
    return call;
}

void lock_managed_memory(Simulator *simulator, bool locks) {
    if (simulator->is_locked == locks) return;
    simulator->is_locked = locks;
    FOR_EACH (region, &simulator->device.memory.regions)
        if ((*region)->kind == SIM_MANAGED)
            mprotect((*region)->data, (*region)->size, locks ? PROT_NONE : PROT_READ | PROT_WRITE);
}

void sim_note(Simulator *simulator, SimCallKind kind, const void *to, const void *from, size_t bytes,
              const char *failure) {
    if (kind == SIM_WAIT) lock_managed_memory(simulator, false);
    HostCall *call = log_add(simulator, kind, failure);
    if (!call) return;
    call->to = (uintptr_t)to;
    call->from = (uintptr_t)from;
    call->bytes = bytes;
    call->memory = sim_find(simulator, to).kind;
}

// After a touch of managed memory the program goes on. Any other fault is met again, and ends the process.
static void note_touch(int number, siginfo_t *fault, void *context) {
    (void)context;
    logged->log->wanted_input |= feof_unlocked(stdin);
    const SimAllocation allocation = sim_find(logged, fault->si_addr);
    if (allocation.base) sim_note(logged, SIM_TOUCH, fault->si_addr, NULL, 0, NULL);
    if (allocation.kind != SIM_MANAGED || mprotect(allocation.base, allocation.size, PROT_READ | PROT_WRITE) != 0)
        signal(number, SIG_DFL);
}

void sim_keep_log(Simulator *simulator, HostLog *log, const void *code) {
    simulator->log = log;
    simulator->logged_object = object_at(code);
    logged = simulator;
    backtrace((void *[1]){0}, 1); // its first call loads a library, which a handler may not do
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = note_touch, .sa_flags = SA_SIGINFO}, NULL);
}
