#include "bench/user/infer/invented.h"

#include "bench/user/infer/roles.h"
#include "bench/user/inspect.h"
#include "bench/user/load.h"
#include "bench/user/obstacle.h"

bool invented_try_next(UserKernel *kernel) {
    const size_t working = kernel->invention;
    if (!kernel->invented_values) return false;
    char *messages = NULL;
    const bool loaded = kernel_invent_values(kernel, working + 1) && kernel_load(kernel, &messages, &(Error){0});
    free(messages);
    if (!loaded) kernel_invent_values(kernel, working);
    return loaded;
}

bool invented_rule_out(const UserKernel *kernel, const Call *call, Error *error) {
    if (kernel->invented_values) return obstacle_refuse_template(kernel, error);
    if (!call->invented) return true;
    const size_t slot = (size_t)(GEMMLAB_SLOTS - 1 - __builtin_clz(call->invented));
    const char *name = kernel->names[slot].text;
    if (role_is_start(kernel->op, call->roles[slot].text)) return obstacle_refuse(kernel, SET(slot), error);
    if (kernel->places.items[slot].kind == SLOT_GLOBAL)
        return fail(error, EXIT_USAGE,
                    "`%s` reads the global `%s`, and no value that was tried makes it right: give --define %s=...",
                    kernel_name(kernel).text, name, name);
    const String roles = roles_text(kernel, call);
    const String args = kernel->places.items[slot].kind == SLOT_MEMBER ? stringf("%s,0=@%s", roles.text, name) : roles;
    return fail(error, EXIT_USAGE,
                "it is not known what `%s` of `%s` means, and no meaning that was tried makes it right: correct it in "
                "--args %s",
                name, kernel_name(kernel).text, args.text);
}
