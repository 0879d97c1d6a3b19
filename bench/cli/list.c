// gemmlab list: the operations and their variants, and why any cannot run here.

#include "bench/cli/commands.h"
#include "bench/sweep/inventory.h"

// Obstacles are numbered from 1.
static int footnote(const Inventory *machine, const Component *component) {
    int number = 1;
    for (const Component *before = machine->components.items; before < component; before++)
        number += inventory_is_obstacle(machine, before);
    return number;
}

static void print_operation(Op op, const Registry *registry, const Inventory *machine, Language language) {
    static const char *const knobs[] = {[KNOB_NONE] = "", [KNOB_BLOCK] = "--block", [KNOB_THREADS] = "--threads"};
    const Operation *entry = operation(op);
    printf(tr(language, "%s: %s; sizes are %s; the default block is %s\n"), word_name(&op_words, op), entry->formula,
           entry->size_syntax, block_text(entry->default_block).text);
    FOR_EACH (variant, registry) {
        if (variant->op != op) continue;
        const Family *family = variant->family;
        const Component *lacking = inventory_obstacle(machine, family);
        printf("  %-12s %s  %-16s %-10s %s", family->name, word_name(&device_words, family->device),
               words_join(&type_words, variant->types, ",").text, knobs[family->knob], tr(language, family->lesson));
        if (lacking) printf(tr(language, "  (cannot run: see [%d])"), footnote(machine, lacking));
        printf("\n");
    }
    printf("\n");
}

static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    (void)arguments;
    Registry registry;
    Inventory machine;
    const bool ok = inventory_take_all(&registry, &machine, error);
    for (Op op = OP_GEMM; ok && op < OP_COUNT; op++) print_operation(op, &registry, &machine, error->language);
    for (size_t i = 0; ok && i < machine.components.count; i++) {
        const Component *component = &machine.components.items[i];
        if (inventory_is_obstacle(&machine, component))
            printf("[%d] %s\n", footnote(&machine, component), component->why_not.message);
    }
    inventory_free(&machine);
    free(registry.items);
    *status = EXIT_OK;
    return ok;
}

const CliCommand list_command = {
    {.name = "list",
     .summary = TR("Show the operations and variants, and why any cannot run here."),
     .examples = (const char *const[]){"gemmlab list", NULL}},
    execute,
};
