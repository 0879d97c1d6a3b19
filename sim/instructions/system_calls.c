#include "sim/instructions/system_calls.h"

#include <string.h>

#include "core/string_value.h"
#include "sim/checkers/findings.h"
#include "sim/profile/counters.h"

typedef struct {
    Launch *launch;
    const Instruction *instruction;
    unsigned thread;
    uint64_t values[6]; // of the call's variables
} SystemCall;

// Bytes of any memory that the thread can see, as a number; 0 if they are in none.
static uint64_t peek(const SystemCall *call, uint64_t address, unsigned bytes) {
    const Region *region = regions_nearest(&call->launch->regions, address, 0);
    if (!region) region = regions_nearest(&call->launch->device->memory.regions, address, 0);
    uint64_t value = 0;
    if (region && !region->is_folded && region_holds(region, address, bytes))
        memcpy(&value, region->data + call->thread % region->copies * region->size + (address - region->base), bytes);
    return value;
}

static String peek_string(const SystemCall *call, uint64_t address) {
    String string = {""};
    for (size_t i = 0; i + 1 < sizeof string.text && (string.text[i] = (char)peek(call, address + i, 1));) i++;
    return string;
}

// The arguments lie one after another, each aligned to its size.
static uint64_t next_argument(const SystemCall *call, uint64_t *address, unsigned bytes) {
    *address = (*address + bytes - 1) / bytes * bytes + bytes;
    return peek(call, *address - bytes, bytes);
}

// Prints one conversion, and returns what follows it.
static const char *print_conversion(const SystemCall *call, const char *at, uint64_t *arguments) {
    const int flags = 1 + (int)strspn(at + 1, "-+ #0123456789."), lengths = (int)strspn(at + flags, "hlz");
    const char kind = at[flags + lengths];
    const bool wide = lengths && at[flags] != 'h';
    if (!kind || flags > 8 || !strchr("diuoxXcpsfFeEgGaA", kind)) {
        putchar('%');
        return at + 1 + (at[1] == '%');
    }
    const ShortText format =
        short_text("%.*s%s%c", flags, at, strchr("diuoxXp", kind) ? "ll" : "", kind == 'p' ? 'x' : kind);
    const uint64_t bits = next_argument(call, arguments, wide || !strchr("diuoxXc", kind) ? 8 : 4);
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    if (kind == 's')
        printf(format.text, peek_string(call, bits).text);
    else if (kind == 'c')
        printf(format.text, (int)bits);
    else if (strchr("fFeEgGaA", kind))
        printf(format.text, real);
    else
        printf(format.text, (unsigned long long)(strchr("di", kind) && !wide ? sign_extend(bits, 4) : bits));
    return at + flags + lengths + 1;
}

// Like a GPU's buffer, the output has an end: only the first so many calls print.
static uint64_t call_vprintf(SystemCall *call) {
    enum { MAX_PRINTS = 4096 };
    const Launch *launch = call->launch;
    if (launch->counts && !launch->counts->is_probing)
        launch->counts->instructions[call->instruction - launch->kernel->code.items].prints++;
    if (launch->device->report.prints++ >= MAX_PRINTS || launch->counts) return 0;
    const String format = peek_string(call, call->values[1]);
    for (const char *at = format.text; *at;) {
        if (*at == '%')
            at = print_conversion(call, at, &call->values[2]);
        else
            putchar(*at++);
    }
    return 0;
}

static uint64_t call_assertfail(SystemCall *call) {
    Finding finding = {FINDING_ASSERTION, site_of(call->launch, call->instruction, call->thread, ACCESS_NONE)};
    finding.text = short_text("%s", peek_string(call, call->values[0]).text);
    finding_add(&call->launch->device->report, finding);
    launch_stop(call->launch, SIM_ASSERTION);
    return 0;
}

static uint64_t call_malloc(SystemCall *call) {
    const Region *region = device_allocate(&call->launch->device->memory, call->values[1], SPACE_GLOBAL, SIM_ON_DEVICE);
    if (!region) launch_unsupported(call->launch, "so many calls of malloc");
    return region ? region->base : 0;
}

static uint64_t call_free(SystemCall *call) {
    memset(call->launch->last_used, 0, call->launch->kernel->code.count * sizeof(Region *));
    device_release(&call->launch->device->memory, call->values[0]);
    return 0;
}

static const struct {
    const char *name;
    uint64_t (*run)(SystemCall *call);
    bool has_result;
} system_calls[] = {{"vprintf", call_vprintf, true},
                    {"__assertfail", call_assertfail},
                    {"malloc", call_malloc, true},
                    {"free", call_free}};

void system_call(Launch *launch, const Instruction *in, const char *name, unsigned thread, const uint32_t *variables,
                 size_t count) {
    size_t row = 0;
    while (row < COUNT(system_calls) && strcmp(system_calls[row].name, name) != 0) row++;
    SystemCall call = {launch, in, thread};
    if (row == COUNT(system_calls) || count == 0 || count > COUNT(call.values)) {
        launch_unsupported(launch, name);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const Region *region = launch->variables[variables[i]];
        call.values[i] = peek(&call, region->base, region->size < 8 ? 4 : 8);
    }
    const uint64_t value = system_calls[row].run(&call);
    Region *result = launch->variables[variables[0]];
    if (!system_calls[row].has_result || result->size > sizeof value) return;
    memcpy(result->data + thread % result->copies * result->size, &value, result->size);
    region_mark(result, thread % result->copies * result->size, result->size, 0);
}
