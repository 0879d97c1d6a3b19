// From the counts of instructions to those of source lines.
#include <math.h>
#include <string.h>

#include "sim/host/state.h"
#include "sim/profile/counters.h"

// The multiply-adds in one step of a lane. A product of indices is none.
static double multiply_adds_in(const Instruction *in, const RegisterFacts *facts) {
    if (opcode_among(in, "mma wmma.mma")) return (double)in->m * in->n * in->k / WARP_SIZE;
    if (!opcode_among(in, "fma mad mul") || !(facts[in->inputs[0]].is_data || facts[in->inputs[1]].is_data)) return 0;
    return ptx_types[in->types[0]].half ? 2 : 1;
}

static Workload work_of(const KernelCounts *kernel, size_t index, double scale) {
    const Instruction *in = &kernel->kernel->code.items[index];
    const InstructionCounts *counts = &kernel->instructions[index];
    if (kernel->joins[index].is_absorbed) return (Workload){0};
    const bool in_f64 = (in->types[0] == PTX_F64 || in->types[1] == PTX_F64) && !opcode_among(in, "ld st mov selp");
    const double steps = scale * (double)counts->steps, lanes = scale * (double)counts->lanes;
    return (Workload){steps,
                      lanes,
                      scale * (double)counts->idle_lanes,
                      in_f64 ? steps : 0,
                      lanes * multiply_adds_in(in, kernel->facts),
                      scale * (double)counts->prints};
}

static Workload total_work(const KernelCounts *kernel, double scale) {
    Workload total = {0};
    for (size_t i = 0; i < kernel->kernel->code.count; i++) total = work_add(total, work_of(kernel, i, scale));
    return total;
}

static double block_scale(const KernelCounts *kernel) {
    return (double)kernel->blocks / fmax(1, (double)kernel->blocks_run);
}

// The kernels that were cut short share equally the multiply-adds that the others leave.
static double scale_of(const SimDevice *device, const KernelCounts *kernel, double multiply_adds) {
    double cut_kernels = 0;
    FOR_EACH (other, &device->counts) {
        const double own = total_work(*other, block_scale(*other)).multiply_adds;
        cut_kernels += (*other)->is_cut && own > 0;
        multiply_adds -= (*other)->is_cut ? 0 : own;
    }
    const double counted = kernel->is_cut ? total_work(kernel, 1).multiply_adds : 0;
    return fmax(block_scale(kernel), counted > 0 ? multiply_adds / cut_kernels / counted : 0);
}

static int compare_lines(const void *left, const void *right) {
    const ProfileLine *a = left, *b = right;
    return a->file != b->file ? (int)a->file - (int)b->file : (int)a->number - (int)b->number;
}

static int compare_accesses(const void *left, const void *right) {
    const AccessProfile *a = left, *b = right;
    const int by_line = compare_lines(&a->line, &b->line);
    if (by_line || a->space != b->space) return by_line ? by_line : (int)a->space - (int)b->space;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (a->base > b->base) - (a->base < b->base);
}

// Each of these finds its entry, or adds one. It gives NULL if there is no room.
static LineProfile *line_entry(Profile *profile, const Kernel *kernel, Location location) {
    const char *path = ptx_file(kernel->module, location);
    ProfileLine line = {0, location.line};
    while (line.file < profile->file_count && strncmp(profile->files[line.file], path, sizeof *profile->files - 1) != 0)
        line.file++;
    if (line.file == MAX_PROFILE_FILES) return NULL;
    if (line.file == profile->file_count)
        snprintf(profile->files[profile->file_count++], sizeof *profile->files, "%s", path);
    for (LineProfile *entry = profile->lines; entry < profile->lines + profile->line_count; entry++)
        if (compare_lines(&entry->line, &line) == 0) return entry;
    if (profile->line_count == MAX_PROFILE_LINES) return NULL;
    profile->lines[profile->line_count] = (LineProfile){line};
    return &profile->lines[profile->line_count++];
}

static AccessProfile *access_entry(Profile *profile, const AccessProfile *like) {
    for (AccessProfile *entry = profile->accesses; entry < profile->accesses + profile->access_count; entry++)
        if (compare_accesses(entry, like) == 0) return entry;
    if (profile->access_count == MAX_PROFILE_ACCESSES) return NULL;
    AccessProfile *entry = &profile->accesses[profile->access_count++];
    *entry = *like;
    entry->traffic = (Traffic){0};
    return entry;
}

// An entry keeps the example of the instruction that wastes the most.
static bool add_access(Profile *profile, AccessProfile access, ProfileLine line, double scale) {
    const Traffic own = access.traffic;
    access.line = line;
    AccessProfile *entry = access_entry(profile, &access);
    if (!entry) return false;
    const Traffic before = entry->traffic;
    if (scale * (own.transactions - own.ideal) > before.transactions - before.ideal) *entry = access;
    entry->traffic = traffic_add(
        before, (Traffic){scale * own.requests, scale * own.lanes, scale * own.transactions, scale * own.ideal});
    return true;
}

// ptxas keeps an array in registers if it can, whatever the PTX says.
static bool reaches_memory(const AccessCounts *access, const KernelProfile *kernel) {
    const Space space = access ? access->profile.space : SPACE_PARAM;
    return space != SPACE_PARAM && (space != SPACE_LOCAL || kernel->local_bytes || !kernel->registers);
}

static bool add_lines(Profile *profile, const KernelCounts *counts, const KernelProfile *kernel, double scale) {
    for (size_t i = 0; i < counts->kernel->code.count; i++) {
        const InstructionCounts *own = &counts->instructions[i];
        if (!own->steps) continue;
        LineProfile *line = line_entry(profile, counts->kernel, counts->kernel->code.items[i].location);
        if (!line) return false;
        line->work = work_add(line->work, work_of(counts, i, scale));
        line->lanes = emptier(line->lanes, own->fewest);
        for (size_t j = 0; j < COUNT(own->accesses); j++)
            if (reaches_memory(own->accesses[j], kernel) &&
                !add_access(profile, own->accesses[j]->profile, line->line, scale))
                return false;
    }
    return true;
}

// What the stack holds beyond the PTX's own arrays is registers that were spilled.
static KernelProfile kernel_profile(const KernelCounts *counts, double scale, int capability) {
    const CubinFacts cubin =
        fatbin_kernel_facts(&counts->module->fatbin, capability, counts->kernel->functions.items[0].source->name);
    KernelProfile kernel = counts->first;
    size_t arrays = 0;
    FOR_EACH (variable, &counts->kernel->variables) arrays += variable->space == SPACE_LOCAL ? variable->size : 0;
    kernel.launches = (double)counts->launches;
    kernel.steps = total_work(counts, scale).steps;
    kernel.registers = cubin.registers;
    kernel.capability = cubin.capability;
    kernel.local_bytes = (size_t)cubin.stack_bytes;
    kernel.spilled_bytes = kernel.local_bytes > arrays ? kernel.local_bytes - arrays : 0;
    return kernel;
}

bool sim_profile(const Simulator *simulator, double multiply_adds, int capability, Profile *profile) {
    memset(profile, 0, sizeof *profile);
    FOR_EACH (item, &simulator->device.counts) {
        const KernelCounts *counts = *item;
        const double scale = scale_of(&simulator->device, counts, multiply_adds);
        const KernelProfile kernel = kernel_profile(counts, scale, capability);
        if (!add_lines(profile, counts, &kernel, scale)) return false;
        if (kernel.steps > profile->main.steps) profile->main = kernel;
        profile->kernel_count++;
        profile->blocks += counts->blocks;
        profile->blocks_run += counts->blocks_run;
        profile->is_cut |= counts->is_cut;
    }
    qsort(profile->lines, profile->line_count, sizeof *profile->lines, compare_lines);
    qsort(profile->accesses, profile->access_count, sizeof *profile->accesses, compare_accesses);
    return true;
}
