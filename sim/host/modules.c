// Modules: their variables, and their kernels' launches.
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/host/state.h"
#include "sim/link/linker.h"
#include "sim/link/variables.h"
#include "sim/profile/counters.h"
#include "sim/ptx/parser.h"
#include "sim/run/grid.h"

SimModule *sim_load(Simulator *simulator, const void *fatbin) {
    SimModule *module = allocate(1, sizeof *module);
    *module = (SimModule){simulator, fatbin_open(fatbin, SIM_CAPABILITY)};
    APPEND(&simulator->modules, module);
    return module;
}

void module_free(SimModule *module) {
    for (size_t i = 0; module->kernels && i < module->ptx.functions.count; i++) {
        if (module->kernels[i]) unlink_kernel(module->kernels[i]);
        free(module->kernels[i]);
    }
    free(module->kernels);
    free(module->addresses);
    ptx_free(&module->ptx);
    free(module);
}

static const Symbol *find_symbol(const SimModule *module, const char *name) {
    return ptx_lookup(&module->ptx, 0, name, &(size_t){0});
}

static uint64_t address_of(const SimModule *module, const char *name) {
    const Symbol *symbol = find_symbol(module, name);
    return symbol ? module->addresses[symbol - module->ptx.symbols.items] : 0;
}

static void initialise(const SimModule *module, const Symbol *symbol, Region *region) {
    const size_t bytes = ptx_types[symbol->type].bytes;
    for (size_t i = 0; i < symbol->initialiser.count && (i + 1) * bytes <= region->size; i++) {
        const Term *term = &module->ptx.terms.items[symbol->initialiser.first + i];
        const uint64_t value =
            (bytes == 8 ? term->value.wide : term->value.narrow) + (term->name ? address_of(module, term->name) : 0);
        memcpy(region->data + i * bytes, &value, bytes);
    }
    region_mark(region, 0, region->size, 0);
}

static void log_variable(Simulator *simulator, const Region *region) {
    HostCall *call = log_add(simulator, SIM_VARIABLE, NULL);
    if (!call) return;
    call->to = region->base;
    call->bytes = region->size;
    call->memory = region->kind;
    call->variable = region->name;
    call->is_constant = region->space == SPACE_CONSTANT;
}

// A variable's initialiser can name only those before it, and functions.
static bool place_symbols(SimModule *module) {
    const PtxModule *ptx = &module->ptx;
    module->addresses = allocate(ptx->symbols.count + 1, sizeof(uint64_t));
    FOR_EACH (symbol, &ptx->symbols)
        if (symbol->kind == SYMBOL_FUNCTION)
            module->addresses[symbol - ptx->symbols.items] = FUNCTION_BASE + symbol->index;
    FOR_EACH (symbol, &ptx->symbols) {
        if (symbol->kind != SYMBOL_VARIABLE || (symbol->space != SPACE_GLOBAL && symbol->space != SPACE_CONSTANT))
            continue;
        Region *region = device_allocate(&module->simulator->device.memory, symbol->bytes, symbol->space,
                                         symbol->managed ? SIM_MANAGED : SIM_ON_DEVICE);
        if (!region) return fail(&module->error, EXIT_USAGE, "variables of over %d MiB", SIM_MEMORY_MIB);
        region->name = source_name(symbol->name);
        region->is_variable = true;
        module->addresses[symbol - ptx->symbols.items] = region->base;
        initialise(module, symbol, region);
        if (!symbol->initialiser.count && !symbol->managed) log_variable(module->simulator, region);
    }
    return true;
}

static void read_module(SimModule *module) {
    if (!module->is_read) {
        module->is_read = true;
        if (!module->fatbin.ptx)
            error_set(&module->error, EXIT_USAGE, "code that has no plain PTX for compute_%d", SIM_CAPABILITY);
        if (module->fatbin.ptx &&
            ptx_parse(module->fatbin.ptx, strnlen(module->fatbin.ptx, module->fatbin.ptx_size), &module->ptx,
                      &module->error) &&
            place_symbols(module))
            module->kernels = allocate(module->ptx.functions.count + 1, sizeof(Kernel *));
    }
    if (!module->kernels) sim_unsupported(module->simulator, module->error.message);
}

void *sim_variable(SimModule *module, const char *name) {
    read_module(module);
    return pointer_to(address_of(module, name));
}

static const Kernel *find_kernel(SimModule *module, const char *name) {
    read_module(module);
    const Symbol *symbol = find_symbol(module, name);
    if (!symbol || symbol->kind != SYMBOL_FUNCTION)
        sim_unsupported(module->simulator, "a kernel that is not in its module");
    Kernel **kernel = &module->kernels[symbol->index];
    Kernel linked;
    if (*kernel) return *kernel;
    if (!link_kernel(&module->ptx, module->addresses, &module->ptx.functions.items[symbol->index], &linked)) {
        unlink_kernel(&linked);
        sim_unsupported(module->simulator, "a kernel of this many instructions or variables");
    }
    return *kernel = memcpy(allocate(1, sizeof linked), &linked, sizeof linked);
}

SimKernelFacts sim_kernel_facts(SimModule *module, const char *name) {
    const Kernel *kernel = find_kernel(module, name);
    const CubinFacts cubin = fatbin_kernel_facts(&module->fatbin, SIM_CAPABILITY, name);
    const size_t bound = kernel->functions.items[0].source->max_threads;
    int fitting = SIM_BLOCK_THREADS;
    while (fitting > WARP_SIZE && sim_occupancy(SIM_MULTIPROCESSOR, cubin.registers, fitting, 0).blocks == 0)
        fitting -= WARP_SIZE;
    return (SimKernelFacts){cubin.registers, bound && bound < SIM_BLOCK_THREADS ? (int)bound : SIM_BLOCK_THREADS,
                            fitting, kernel->static_shared, (size_t)cubin.stack_bytes};
}

static void log_launch(Simulator *simulator, const char *name, const Launch *launch, void *const *arguments,
                       const char *refusal) {
    HostCall *call = log_add(simulator, SIM_LAUNCH, refusal);
    if (!call) return;
    snprintf(call->kernel, sizeof call->kernel, "%s", name);
    memcpy(call->grid, launch->grid, sizeof call->grid);
    memcpy(call->block, launch->block_size, sizeof call->block);
    call->bytes = launch->dynamic_shared;
    call->argument_count = launch->kernel->functions.items[0].source->parameters;
    for (size_t i = 0; i < call->argument_count && i < MAX_ARGUMENTS; i++) {
        const size_t bytes = launch->kernel->variables.items[i].size;
        memcpy(&call->arguments[i], arguments[i], bytes < sizeof(uint64_t) ? bytes : sizeof(uint64_t));
        const size_t used = i ? call->struct_ends[i - 1] : 0, words = (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
        const bool is_kept = words > 1 && used + words <= MAX_STRUCT_WORDS;
        if (is_kept) memcpy(call->struct_words + used, arguments[i], bytes);
        call->struct_ends[i] = (uint8_t)(used + (is_kept ? words : 0));
        const bool is_mapped = msync(pointer_to(call->arguments[i] & -(uint64_t)getpagesize()), 1, MS_ASYNC) == 0;
        if (is_mapped && sim_find(simulator, pointer_to(call->arguments[i])).kind == SIM_ON_HOST)
            call->host_arguments |= 1u << i;
    }
}

void sim_launch(SimModule *module, const char *kernel, const unsigned grid[3], const unsigned block[3],
                size_t shared_bytes, void *const *arguments, const char *refusal) {
    Simulator *simulator = module->simulator;
    SimReport *report = &simulator->device.report;
    Launch launch = {&simulator->device,
                     find_kernel(module, kernel),
                     {grid[0], grid[1], grid[2]},
                     {block[0], block[1], block[2]},
                     .dynamic_shared = shared_bytes};
    log_launch(simulator, kernel, &launch, arguments, refusal);
    if (refusal || report->fault) return;
    lock_managed_memory(simulator, false);
    report->too_large |= report->sampled; // this launch may need what the last one left out
    report->too_large |= simulator->log && report->steps > simulator->device.settings.steps;
    if (simulator->device.settings.profiles) launch.counts = counters_open(&launch, module);
    if (!report->too_large) grid_run(&launch, arguments);
    report->too_large |= report->sampled && report->blocks_interact;
    lock_managed_memory(simulator, simulator->log);
    if ((report->too_large && !simulator->log) || *report->unsupported.text) simulator_abandon(simulator);
}
