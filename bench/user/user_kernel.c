#include "bench/user/user_kernel.h"

String kernel_name(const UserKernel *kernel) { return token_string(kernel->function->name); }

bool kernel_takes(const UserKernel *kernel, const Call *call, Shape shape, Error *error) {
    const Shape fitted = call_fit(call, &kernel->program->defines, kernel->op, shape);
    if (!shape_equal(fitted, shape) && call->fixed.n)
        return fail(error, EXIT_USAGE,
                    "`%s` is compiled for size %s: use that --size, or tie its macro, as in --define N=n",
                    kernel_name(kernel).text, shape_text(fitted).text);
    if (!shape_equal(fitted, shape))
        return fail(error, EXIT_USAGE, "`%s` has too few sizes among its parameters for %s: give a square --size",
                    kernel_name(kernel).text, shape_text(shape).text);
    for (size_t i = kernel->parameters; i < kernel->slots; i++) {
        const Operand operand = role_operand(kernel->op, call->roles[i].text);
        const GemmlabSlot slot = kernel->signature.slots[i];
        if (operand < OPERAND_COUNT && slot.kind == GEMMLAB_POINTER &&
            problem_operand_bytes(kernel_problem(kernel, shape), operand) > slot.capacity)
            return fail(error, EXIT_USAGE, "`%s` has room for %zu elements, which is too few at size %s: lower --size",
                        kernel->names[i].text, slot.capacity / type_size(kernel->type), shape_text(shape).text);
    }
    return true;
}

void kernel_free(UserKernel *kernel) {
    dependencies_free(&kernel->needs);
    FOR_EACH (module, &kernel->modules) {
        free(module->key);
        free(module->path);
    }
    free(kernel->modules.items);
    free(kernel->constants.items);
    free(kernel->template_values.items);
}
