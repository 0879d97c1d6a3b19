#include "bench/user/user_kernel.h"

#include "bench/user/watch/seen_launch.h"

String kernel_name(const UserKernel *kernel) { return token_string(kernel->function->name); }

SourceLine kernel_line_of(const UserKernel *kernel, const Token *token) {
    SourceLine place = {.line = token->line};
    snprintf(place.file, sizeof place.file, "%s", kernel->program->source.items[token->file].path);
    return place;
}

SourceLine kernel_launch_line(const UserKernel *kernel) {
    const HostCall *seen = seen_launch_find(kernel);
    const SourceLine watched =
        seen ? host_call_line(kernel->program->main_run, kernel->program, seen) : (SourceLine){0};
    if (watched.line) return watched;
    if (kernel->site.scope.function) return kernel_line_of(kernel, kernel->site.scope.at);
    FOR_EACH (item, &kernel->needs.items)
        for (const Token *token = (*item)->body.begin; token < (*item)->body.end; token++)
            if (tokens_read(token, "<< <")) return kernel_line_of(kernel, token);
    return kernel_line_of(kernel, kernel->function->name);
}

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
