#include "bench/user/infer/inferred_call.h"

bool inferred_uses_own(const UserKernel *kernel, const InferredCall *inferred, Shape shape, Block block) {
    const OwnLaunch *own = &inferred->own;
    return !block.x && !kernel->file->grid &&
           (own->scope == OWN_ANY_SIZE || (own->scope == OWN_SQUARES && shape_is_square(shape)) ||
            (own->scope == OWN_ONE_SIZE && shape_equal(call_flatten(&inferred->call, shape), own->size)));
}

Call inferred_call(const UserKernel *kernel, const InferredCall *inferred, Shape shape, Block block) {
    Call call = inferred->call;
    const OwnLaunch *own = &inferred->own;
    if (block.x && kernel_follows_block(kernel, &call)) call_set_block(&call, block);
    if (!kernel->function->is_global) return call;
    if (inferred_uses_own(kernel, inferred, shape, block) || (own->scope != OWN_NONE && !block.x && kernel->file->grid))
        call.launch = own->launch;
    if (block.x) call_set_block(&call, block);
    launches_pin(kernel, &call);
    return call;
}
