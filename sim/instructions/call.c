// Calls and returns. Each function has registers and variables of its own, so only recursion has anything to save.
#include <string.h>

#include "sim/instructions/control.h"
#include "sim/instructions/form.h"
#include "sim/instructions/system_calls.h"

enum { MAX_DEPTH = 1024 };

static void copy_variable(const Launch *launch, size_t to, size_t from, unsigned thread) {
    Region *target = launch->variables[to];
    const Region *source = launch->variables[from];
    region_copy(target, thread % target->copies * target->size, source, thread % source->copies * source->size,
                target->size < source->size ? target->size : source->size);
}

typedef struct {
    uint32_t narrow;
    Tag tag;
    uint64_t wide;
} SavedRegister;

// Saves a thread's registers and parameters of a function, or with `restore`, puts them back.
static void transfer(Launch *launch, Warp *warp, unsigned lane, const Frame *frame, bool restore) {
    const KernelFunction *function = frame->function;
    SavedRegister *saved = (SavedRegister *)frame->saved;
    for (uint32_t number = function->first_register; number < function->first_register + function->register_count;
         number++, saved++) {
        Register *own = &warp->registers[number];
        const Lanes tagged = warp->marks[number].tagged & ~warp->marks[number].unset;
        if (!restore)
            *saved = (SavedRegister){own->narrow[lane], tagged >> lane & 1 ? own->tags[lane] : 0, own->wide[lane]};
        if (restore) lane_write(warp, number, lane, saved->wide, saved->tag), own->narrow[lane] = saved->narrow;
    }
    uint8_t *bytes = (uint8_t *)saved;
    for (size_t i = 0; i < function->source->parameters; i++) {
        const Region *region = launch->variables[function->first_variable + function->source->results + i];
        uint8_t *own = region->data + (warp->first_thread + lane) % region->copies * region->size;
        memcpy(restore ? own : bytes, restore ? bytes : own, region->size);
        bytes += region->size;
    }
}

static void save_if_running(Launch *launch, Warp *warp, unsigned lane, Frame *frame) {
    const KernelFunction *function = frame->function;
    bool running = false;
    FOR_EACH (outer, &warp->frames[lane]) running |= outer->function == function;
    if (!running) return;
    if (function->has_locals) launch_unsupported(launch, "recursion with local arrays");
    size_t size = function->register_count * sizeof(SavedRegister);
    for (size_t i = 0; i < function->source->parameters; i++)
        size += launch->variables[function->first_variable + function->source->results + i]->size;
    frame->saved = allocate(size, 1);
    transfer(launch, warp, lane, frame, false);
}

static const KernelFunction *callee(const Launch *launch, const Warp *warp, const Instruction *in, unsigned lane) {
    const Kernel *kernel = launch->kernel;
    const uint32_t named = kernel->lists.items[in->target];
    if (named != CALL_THROUGH_POINTER) return &kernel->functions.items[named];
    FOR_EACH (function, &kernel->functions)
        if (input_at(warp, in, 0, lane) ==
            FUNCTION_BASE + (uint64_t)(function->source - kernel->module->functions.items))
            return function;
    return NULL;
}

static void call(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    const uint32_t *variables = launch->kernel->lists.items + in->target + 1;
    const size_t count = in->target_count - 1;
    check_steps(launch, warp, in);
    FOR_LANES (lane, lanes) {
        const KernelFunction *function = callee(launch, warp, in, lane);
        const unsigned thread = warp->first_thread + lane;
        if (launch->stopped) return;
        if (!function || function->source->is_kernel ||
            function->source->results + function->source->parameters != count ||
            warp->frames[lane].count == MAX_DEPTH) {
            launch_unsupported(launch,
                               function ? "calls that are 1024 deep" : "a call through a pointer to no function");
        } else if (!function->source->is_defined) {
            system_call(launch, in, function->source->name, thread, variables, count);
        } else {
            Frame frame = {in, function};
            save_if_running(launch, warp, lane, &frame);
            APPEND(&warp->frames[lane], frame);
            for (size_t i = function->source->results; i < count; i++)
                copy_variable(launch, function->first_variable + i, variables[i], thread);
            warp_jump(warp, lane_bit(lane), function->entry);
        }
    }
}

static void ret(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    (void)in;
    Lanes outermost = 0;
    FOR_LANES (lane, lanes) {
        if (warp->frames[lane].count == 0) {
            outermost |= lane_bit(lane);
            continue;
        }
        const Frame frame = warp->frames[lane].items[--warp->frames[lane].count];
        const uint32_t *variables = launch->kernel->lists.items + frame.call->target + 1;
        for (size_t i = 0; i < frame.function->source->results; i++)
            copy_variable(launch, variables[i], frame.function->first_variable + i, warp->first_thread + lane);
        if (frame.saved) transfer(launch, warp, lane, &frame, true);
        free(frame.saved);
        warp_jump(warp, lane_bit(lane), (uint32_t)(frame.call - launch->kernel->code.items) + 1);
    }
    exit_lanes(warp, outermost);
}

const Form call_forms[] = {
    {"call", .execute = call, .operands = OPERANDS_CALL}, {"ret", .execute = ret, .no_output = true}, {0}};
