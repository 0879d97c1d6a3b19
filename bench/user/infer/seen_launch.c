#include "bench/user/infer/seen_launch.h"

#include <string.h>

#include "bench/user/infer/names.h"
#include "bench/user/storage.h"

bool seen_launch_value(const UserKernel *kernel, const HostCall *launch, size_t slot, uint64_t *value) {
    const Slot *place = &kernel->places.items[slot];
    const GemmlabSlot type = kernel->signature.slots[slot];
    if (place->kind != SLOT_PARAMETER && place->kind != SLOT_MEMBER) return false;
    if (!place->member) return *value = launch->arguments[slot], true;
    const size_t begin = place->parameter ? launch->struct_ends[place->parameter - 1] : 0;
    const size_t room = (launch->struct_ends[place->parameter] - begin) * sizeof(uint64_t);
    const size_t bytes = type.kind == GEMMLAB_POINTER ? sizeof(uint64_t) : sizeof(uint32_t); // enough for any size
    if (type.capacity || type.offset + bytes > room) return false;
    *value = 0;
    memcpy(value, (const char *)(launch->struct_words + begin) + type.offset, bytes);
    return true;
}

// 0 if the launch does not show it.
static uint64_t operand_address(const UserKernel *kernel, const HostCall *launch, const Call *call, Operand operand) {
    uint64_t address = 0;
    for (size_t i = 0; i < kernel->parameters; i++)
        if (role_operand(kernel->op, call->roles[i].text) == operand &&
            kernel->signature.slots[i].kind == GEMMLAB_POINTER && seen_launch_value(kernel, launch, i, &address))
            return address;
    return 0;
}

const HostCall *seen_launch_buffer(const UserKernel *kernel, const HostCall *launch, const Call *call,
                                   Operand operand) {
    return host_calls_allocation(&kernel->program->main_run, launch, operand_address(kernel, launch, call, operand));
}

const HostCall *seen_launch_next_pass(const UserKernel *kernel, const HostCall *launch, const Call *call) {
    const HostRun *run = &kernel->program->main_run;
    const uint64_t output = operand_address(kernel, launch, call, OPERAND_OUT);
    for (const HostCall *next = launch + 1; output && next < run->calls.items + run->calls.count; next++) {
        if (next->kind != SIM_LAUNCH || strcmp(next->kernel, launch->kernel) != 0) continue;
        for (Operand input = 0; input < OPERAND_OUT; input++)
            if (operand_address(kernel, next, call, input) == output) return next;
    }
    return NULL;
}

Shape seen_launch_buffer_size(const UserKernel *kernel, const Call *call) {
    const HostCall *launch = host_calls_launch(kernel);
    const Operation *entry = operation(kernel->op);
    double elements[OPERAND_COUNT] = {0};
    if (!entry->product) return (Shape){0};
    for (size_t i = 0; launch && entry->has_m && i < kernel->parameters; i++) {
        const Operand operand = role_operand(kernel->op, call->roles[i].text);
        uint64_t address = 0;
        if (operand == OPERAND_COUNT || !seen_launch_value(kernel, launch, i, &address)) continue;
        const HostCall *buffer = host_calls_allocation(&kernel->program->main_run, launch, address);
        const Type type = kernel_storage(kernel, call, kernel_problem(kernel, (Shape){1, 1, 1}), operand).type;
        if (buffer) elements[operand] = (double)buffer->bytes / (double)type_size(type);
    }
    if (!entry->has_k) {
        const bool is_transposed = problem_depth(kernel_problem(kernel, shape_for(kernel->op, 2, 3, 0))) == 2;
        const Shape shape = shape_for(kernel->op, (size_t)elements[is_transposed ? OPERAND_SECOND : OPERAND_OUT],
                                      (size_t)elements[is_transposed ? OPERAND_OUT : OPERAND_SECOND], 0);
        return elements[OPERAND_FIRST] > 0 &&
                       elements[OPERAND_FIRST] == elements[OPERAND_SECOND] * elements[OPERAND_OUT]
                   ? shape
                   : (Shape){0};
    }
    // They have m·k, k·n and m·n elements.
    const double volume = sqrt(elements[0] * elements[1] * elements[2]);
    const double m = volume / elements[1], n = volume / elements[0], k = volume / elements[2];
    const bool are_integers = volume > 0 && m == floor(m) && n == floor(n) && k == floor(k);
    return are_integers ? shape_for(kernel->op, (size_t)m, (size_t)n, (size_t)k) : (Shape){0};
}

// The size that the shapes of a script's arrays agree on, or all zeros.
static Shape size_of_arrays(const UserKernel *kernel, const HostCall *launch, const Call *call) {
    size_t elements[OPERAND_COUNT] = {0};
    Shape shape = {0};
    for (size_t i = 0; i < kernel->parameters; i++) {
        const Operand operand = role_operand(kernel->op, call->roles[i].text);
        const HostCall *array = host_calls_allocation(&kernel->program->main_run, launch, launch->arguments[i]);
        if (operand == OPERAND_COUNT || !array || !array->rows) continue;
        const Sides sides = operand_sides(kernel->op, operand);
        if (operand != OPERAND_OUT || !operation_is_reduction(kernel->op)) elements[operand] = array->elements;
        shape_set_side(&shape, sides.rows.text, sides.is_vector ? array->elements : array->rows);
        shape_set_side(&shape, sides.columns.text, array->elements / array->rows);
    }
    if (call->is_flat) shape = (Shape){0, elements[OPERAND_FIRST]};
    const Problem problem = kernel_problem(kernel, kernel_fit(kernel, call, shape));
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (elements[operand] && elements[operand] != problem_elements(problem, operand)) return (Shape){0};
    return shape;
}

Shape seen_launch_size(const UserKernel *kernel, const HostCall *launch, const Call *call) {
    enum { LARGEST = 1 << 28 };
    Shape passed = call->asked_sizes ? size_of_arrays(kernel, launch, call) : (Shape){0};
    for (size_t i = 0; i < kernel->slots; i++) {
        uint64_t value = 0;
        const char *role = call->roles[i].text;
        const bool is_radius = strcmp(role, RADIUS_ROLE) == 0;
        if ((!role_is_size(role) && !is_radius) || kernel->signature.slots[i].kind != GEMMLAB_INTEGER) continue;
        if (!seen_launch_value(kernel, launch, i, &value) || value < 1 || value > LARGEST) return (Shape){0};
        shape_set_side(&passed, is_radius ? "k" : role, is_radius ? 2 * value + 1 : value);
    }
    const Shape size = kernel_fit(kernel, call, passed);
    return problem_work(kernel_problem(kernel, size)) > 0 ? size : (Shape){0};
}

Launch seen_launch_shape(const HostCall *launch) {
    Launch shape = {.shared = stringf("%zu", launch->bytes)};
    for (int axis = 0; axis < AXES; axis++) {
        shape.grid[axis] = stringf("%u", launch->grid[axis]);
        shape.block[axis] = stringf("%u", launch->block[axis]);
    }
    return shape;
}

// Whether some buffer has this argument as one side, and as its other side an argument, or else 1 or 4.
static bool is_a_side(const UserKernel *kernel, const HostCall *launch, size_t slot) {
    for (size_t i = 0; i < kernel->parameters; i++) {
        const HostCall *buffer = host_calls_allocation(&kernel->program->main_run, launch, launch->arguments[i]);
        const uint64_t row = launch->arguments[slot] * type_size(kernel->type);
        if (!buffer || !row || buffer->bytes % row != 0) continue;
        if (!operation(kernel->op)->has_k && (buffer->bytes == row || buffer->bytes == 4 * row)) return true;
        for (size_t other = 0; other < kernel->parameters; other++)
            if (launch->arguments[other] == buffer->bytes / row) return true;
    }
    return false;
}

// A count of a buffer's elements or bytes, or of tiles, would be another number at another size.
static bool follows_size(const UserKernel *kernel, const HostCall *launch, size_t slot) {
    for (size_t i = 0; i < kernel->parameters; i++) {
        const HostCall *buffer = host_calls_allocation(&kernel->program->main_run, launch, launch->arguments[i]);
        const uint64_t value = launch->arguments[slot];
        if (buffer && (buffer->bytes == value || buffer->bytes == value * type_size(kernel->type))) return true;
    }
    return name_has(&kernel->names[slot], TILE_COUNT_WORDS " pitch");
}

// The buffers' sizes may themselves be the fault. They are trusted only if they account for all of the operation's
// sizes, or for the single size of a square.
static bool buffers_have_sides(const UserKernel *kernel, const HostCall *launch, const Call *call) {
    size_t sides = 0, taken = 0;
    for (size_t i = 0; i < kernel->parameters; i++) {
        if (strcmp(call->roles[i].text, "n") != 0) continue;
        taken++;
        sides += is_a_side(kernel, launch, i);
    }
    const size_t most = (size_t)size_count(kernel->op);
    return sides >= most || (sides == 1 && taken != most);
}

void seen_launch_fix_numbers(const UserKernel *kernel, Calls *calls) {
    const HostCall *launch = kernel->file->args ? NULL : host_calls_launch(kernel);
    FOR_EACH (call, calls) {
        if (!launch || !buffers_have_sides(kernel, launch, call)) continue;
        for (size_t i = 0; i < kernel->parameters; i++)
            if (strcmp(call->roles[i].text, "n") == 0 && !is_a_side(kernel, launch, i) &&
                host_calls_always_pass(kernel, launch, i) && !follows_size(kernel, launch, i)) {
                call->roles[i] = stringf("%d", (int)launch->arguments[i]);
                call->seen_constants |= SET(i);
            }
    }
}
