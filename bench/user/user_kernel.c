#include "bench/user/user_kernel.h"

#include <string.h>

#include "bench/user/storage.h"

String kernel_name(const UserKernel *kernel) { return token_string(kernel->function->name); }

String kernel_given_role(const UserKernel *kernel, size_t slot) {
    const Slot *place = &kernel->places.items[slot];
    const Define *define = place->kind == SLOT_GLOBAL ? defines_find(&kernel->program->defines, place->name) : NULL;
    String role = define ? define->value : (String){""};
    Strings items = kernel->file->args ? split_list(kernel->file->args) : (Strings){0};
    size_t position = 0;
    FOR_EACH (item, &items) {
        const char *sign = strstr(item->text, "=@");
        if (!sign && position++ == slot && slot < kernel->parameters) role = *item;
        if (sign && slot >= kernel->parameters && strcmp(sign + 2, kernel->names[slot].text) == 0)
            role = stringf("%.*s", (int)(sign - item->text), item->text);
    }
    free(items.items);
    return role;
}

bool kernel_follows_block(const UserKernel *kernel, const Call *call) {
    return kernel->function->is_global || kernel_mentions(kernel, call, "block");
}

Storage kernel_storage(const UserKernel *kernel, const Call *call, Problem problem, Operand operand) {
    GemmlabSlot slot = {0};
    for (size_t i = 0; i < kernel->slots; i++)
        if (role_operand(kernel->op, call->roles[i].text) == operand) slot = kernel->signature.slots[i];
    return storage_for(call, problem, operand, slot);
}

static bool operands_fit(const UserKernel *kernel, const Call *call, Shape shape, Error *error) {
    const Problem problem = kernel_problem(kernel, shape);
    for (size_t i = 0; i < kernel->slots; i++) {
        const GemmlabSlot slot = kernel->signature.slots[i];
        const Operand operand = role_storage_operand(kernel->op, call->roles[i].text);
        if (operand == OPERAND_COUNT || !slot_holds_operand(slot)) continue;
        const Storage storage = storage_for(call, problem, operand, slot);
        if (!storage_suits_width(call, problem, operand, slot))
            return fail(error, EXIT_USAGE, "`%s` has rows of %zu elements, which do not suit size %s: change --size",
                        kernel->names[i].text, slot.width, operation_size_text(kernel->op, shape).text);
        const size_t unit = slot.kind == GEMMLAB_ROWS ? sizeof(void *) : type_size(storage.type);
        if (slot.capacity && storage.lines * (slot.kind == GEMMLAB_ROWS ? 1 : storage.pitch) * unit > slot.capacity)
            return fail(error, EXIT_USAGE, "`%s` has room for %zu elements, which is too few at size %s: lower --size",
                        kernel->names[i].text, slot.capacity / unit, operation_size_text(kernel->op, shape).text);
    }
    return true;
}

SourceLine kernel_line_of(const UserKernel *kernel, const Token *token) {
    SourceLine place = {.line = token->line};
    snprintf(place.file, sizeof place.file, "%s", kernel->program->source.items[token->file].path);
    return place;
}

bool kernel_shape(const UserKernel *kernel, const Call *call, Size size, Shape *shape, Error *error) {
    if (!operation_shape(kernel->op, size, shape, error)) return false;
    if (call->fixed.filter && size.count < 3) shape->filter = call->fixed.filter;
    *shape = call_flatten(call, *shape);
    return true;
}

Shape kernel_square(const UserKernel *kernel, const Call *call, size_t side) {
    Shape shape = shape_for(kernel->op, call->is_flat ? 0 : side, side, side);
    if (call->fixed.filter) shape.filter = call->fixed.filter;
    return shape;
}

bool kernel_takes(const UserKernel *kernel, const Call *call, Shape shape, Error *error) {
    Call unscaled = *call;
    unscaled.widest = 0;
    const Shape seen = call_flatten(call, shape), fitted = kernel_fit(kernel, &unscaled, seen);
    if (fitted.filter != shape.filter)
        return fail(error, EXIT_USAGE, "`%s` is written for a filter of width %zu: end --size with x%zu",
                    kernel_name(kernel).text, fitted.filter, fitted.filter);
    if (!shape_equal(fitted, seen) && call->fixed.n)
        return fail(error, EXIT_USAGE,
                    "`%s` is compiled for size %s: use that --size, or tie its macro, as in --define N=n",
                    kernel_name(kernel).text, operation_size_text(kernel->op, fitted).text);
    if (!shape_equal(fitted, seen))
        return fail(error, EXIT_USAGE, "`%s` has too few sizes among its parameters for %s: give a square --size",
                    kernel_name(kernel).text, operation_size_text(kernel->op, shape).text);
    return operands_fit(kernel, call, shape, error);
}

void kernel_free(UserKernel *kernel) {
    dependencies_free(&kernel->needs);
    FOR_EACH (module, &kernel->modules) {
        free(module->key);
        free(module->path);
    }
    free(kernel->modules.items);
    free(kernel->places.items);
    free(kernel->constants.items);
    free(kernel->template_values.items);
}
