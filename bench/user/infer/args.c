#include "bench/user/infer/args.h"

#include <string.h>

#include "bench/user/storage.h"

static String operand_roles_text(Op op) {
    String text = {""};
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) string_join(&text, ", ", operand_role(op, operand));
    return text;
}

static bool check_role(const UserKernel *kernel, size_t slot, const char *role, Error *error) {
    const char *name = kernel->names[slot].text;
    const GemmlabSlot type = kernel->signature.slots[slot];
    const Operand operand = role_storage_operand(kernel->op, role);
    const bool array = operand < OPERAND_COUNT && (operand != OPERAND_FIRST || !operation(kernel->op)->first_is_scalar);
    const bool handle = strcmp(role, HANDLE_ROLE) == 0;
    if (operand == OPERAND_COUNT && !handle && !call_understands(role))
        return fail(error, EXIT_USAGE,
                    "--args has no '%s': use %s, m, n, k, lda, ldb, ldc, alpha, beta, block.x or a number", role,
                    operand_roles_text(kernel->op).text);
    if ((array != slot_holds_operand(type) || handle != (type.kind == GEMMLAB_HANDLE)) && strcmp(role, "0") != 0)
        return fail(error, EXIT_USAGE,
                    "--args gives '%s' to `%s`, whose type does not suit it: list the parameters in order", role, name);
    return role_operand(kernel->op, role) != OPERAND_OUT || kernel->places.items[slot].kind != SLOT_DEVICE ||
           fail(error, EXIT_USAGE, "the output cannot be in `%s`: pass it as a parameter", name);
}

static bool check_list(const UserKernel *kernel, Error *error) {
    Strings items = split_list(kernel->file->args);
    size_t positions = 0;
    bool ok = true;
    for (const String *item = items.items; ok && item < items.items + items.count; item++) {
        const char *sign = strstr(item->text, "=@");
        size_t slot = kernel->parameters;
        while (sign && slot < kernel->slots && strcmp(kernel->names[slot].text, sign + 2) != 0) slot++;
        positions += !sign;
        ok = !sign || slot < kernel->slots ||
             fail(error, EXIT_USAGE, "`%s` uses no variable or member called '%s': correct --args",
                  kernel_name(kernel).text, sign + 2);
    }
    free(items.items);
    return ok && (positions == kernel->parameters ||
                  fail(error, EXIT_USAGE, "--args lists %zu parameters, and `%s` has %zu: give each one, in order",
                       positions, kernel_name(kernel).text, kernel->parameters));
}

bool args_read(const UserKernel *kernel, Call *call, Error *error) {
    size_t uses[OPERAND_COUNT + 1] = {0}, starts = 0;
    if (!check_list(kernel, error)) return false;
    for (size_t i = 0; i < kernel->slots; i++) {
        call->roles[i] = kernel_given_role(kernel, i);
        const char *role = call->roles[i].text;
        if ((*role || i < kernel->parameters) && !check_role(kernel, i, role, error)) return false;
        uses[role_operand(kernel->op, role)]++;
        starts += role_is_start(kernel->op, role);
    }
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (uses[operand] !=
            (operation_has(kernel->op, operand) && !(operand == OPERAND_SECOND && call_is_in_place(kernel->op, call))))
            return fail(error, EXIT_USAGE, "--args must name '%s' once: check it, and --op",
                        operand_role(kernel->op, operand));
    return starts <= 1 ||
           fail(error, EXIT_USAGE, "--args must name '%s' once: check it, and --op", start_role(kernel->op).text);
}
