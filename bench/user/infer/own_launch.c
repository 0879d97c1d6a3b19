#include "bench/user/infer/own_launch.h"

#include <string.h>

#include "bench/user/infer/seen_launch.h"
#include "bench/user/storage.h"

// A size beyond these limits would take minutes to check.
static const double MOST_FLOPS = 0x1p40, MOST_BYTES = 0x1p31;

static bool follows_size(const Launch *launch) {
    bool follows = false;
    for (int axis = 0; axis < AXES; axis++)
        follows = follows || expression_mentions(launch->grid[axis].text, "m n k") ||
                  expression_mentions(launch->block[axis].text, "m n k");
    return follows;
}

// A side of the grid that was worked out from a size which the kernel is not given, and so does not follow ours.
static bool has_frozen_side(const UserKernel *kernel, const Launch *launch) {
    double blocks = 0;
    for (int axis = 0; axis < 2 && output_is_matrix(kernel->op); axis++)
        if (expression_value(launch->grid[axis].text, NULL, &blocks) && blocks > 1) return true;
    return false;
}

// Whether every side of the size is known: a script's arrays have shapes, the kernel is given m, or its grid
// covers a square.
static bool knows_size(const UserKernel *kernel, const Call *launched, Shape size) {
    GemmlabShape shape;
    return program_is_script(kernel->program) || kernel_mentions(kernel, launched, "m") ||
           (call_shape(launched, kernel_problem(kernel, size), &shape) &&
            shape.grid[0] * shape.block[0] == shape.grid[1] * shape.block[1]);
}

// The sizes that the launch passes, if they are constants.
static Shape size_at_site(const UserKernel *kernel, const Call *call, const char *const *sizes) {
    Shape passed = {0};
    for (size_t i = 0; i < kernel->parameters; i++) {
        double value = 0;
        if (!sizes[i]) continue;
        if (!site_argument(&kernel->site, i, &value) || value < 1 || value > 1 << 28) return (Shape){0};
        shape_set_side(&passed, sizes[i], (size_t)value);
    }
    const Shape size = kernel_fit(kernel, call, passed);
    return problem_work(kernel_problem(kernel, size)) > 0 ? size : (Shape){0};
}

static OwnLaunch read_launch(const UserKernel *kernel, const Call *call) {
    const char *sizes[GEMMLAB_SLOTS] = {0};
    for (size_t i = 0; i < kernel->parameters; i++)
        if (role_is_size(call->roles[i].text) && kernel->signature.slots[i].kind == GEMMLAB_INTEGER)
            sizes[i] = call->roles[i].text;
    OwnLaunch own = {0};
    // The text does not say what sizes a struct or a variable holds.
    for (size_t i = kernel->parameters; i < kernel->slots; i++)
        if (expression_mentions(call->roles[i].text, "m n k")) return own;
    bool merged = false;
    Call launched = *call;
    if (!site_launch(&kernel->site, sizes, kernel->parameters, &launched.launch, &merged) ||
        !call_shape(&launched, kernel_problem(kernel, shape_for(kernel->op, 4096, 4096, 4096)), &(GemmlabShape){0}))
        return own;
    own.launch = launched.launch;
    own.size = size_at_site(kernel, call, sizes);
    if (own.size.n && !follows_size(&own.launch))
        own.scope = OWN_ONE_SIZE;
    else if (own.size.n && has_frozen_side(kernel, &own.launch))
        own.scope = knows_size(kernel, &launched, own.size) ? OWN_ONE_SIZE : OWN_NONE;
    else
        own.scope = merged ? OWN_SQUARES : OWN_ANY_SIZE;
    return own;
}

static bool launches_agree(const UserKernel *kernel, Call call, const Launch *read, const Launch *seen, Shape size) {
    GemmlabShape shapes[2] = {0};
    call.launch = *read;
    const bool is_known = call_shape(&call, kernel_problem(kernel, size), &shapes[0]);
    call.launch = *seen;
    return is_known && call_shape(&call, kernel_problem(kernel, size), &shapes[1]) &&
           memcmp(&shapes[0], &shapes[1], sizeof *shapes) == 0;
}

// The text says how the launch follows the size. It stands unless `main` was seen to do otherwise.
static OwnLaunch correct_by_watching(const UserKernel *kernel, const Call *call, OwnLaunch read) {
    const HostCall *launch = host_calls_launch(kernel);
    const Shape size = launch ? seen_launch_size(kernel, launch, call) : (Shape){0};
    if (!size.n) return read;
    // A kernel that is not told m may take it from its grid, and such a launch suits no square.
    const Shape buffers = seen_launch_buffer_size(kernel, call);
    if ((buffers.n == size.n || buffers.k == size.n || buffers.m == size.n) && !shape_is_square(buffers) &&
        !call->fixed.n && !kernel_mentions(kernel, call, "m"))
        return (OwnLaunch){0};
    Call launched = *call;
    launched.launch = seen_launch_shape(launch);
    if (read.scope != OWN_NONE && launches_agree(kernel, *call, &read.launch, &launched.launch, size)) {
        read.size = size;
        return read.scope == OWN_ONE_SIZE || follows_size(&read.launch) || call->fixed.n
                   ? read
                   : (OwnLaunch){OWN_ONE_SIZE, read.launch, size};
    }
    const bool is_size_known = call->fixed.n || !has_frozen_side(kernel, &launched.launch) ||
                               launch->grid[1] * launch->block[1] == 1 || knows_size(kernel, &launched, size);
    return is_size_known ? (OwnLaunch){OWN_ONE_SIZE, launched.launch, size} : (OwnLaunch){0};
}

OwnLaunch own_launch(const UserKernel *kernel, const Call *call) {
    // Nothing says what size a launch is for if the kernel takes its size from that launch.
    if (!call->fixed.n && !kernel_mentions(kernel, call, "m n k")) return (OwnLaunch){0};
    const OwnLaunch own = correct_by_watching(kernel, call, read_launch(kernel, call));
    const Problem problem = kernel_problem(kernel, own.size);
    if (problem_work(problem) <= MOST_FLOPS && problem_bytes(problem) <= MOST_BYTES) return own;
    return (OwnLaunch){own.scope == OWN_ONE_SIZE ? OWN_NONE : own.scope, own.launch};
}
