// gemmlab list: the operations and their variants, and why any cannot run here.

#include <string.h>

#include "bench/cli/commands.h"
#include "bench/sweep/inventory.h"

typedef LIST(const char *) Footnotes;

// The reason's number, counted from 1. It is added if it is new.
static size_t footnote(Footnotes *notes, const char *reason) {
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->items[i], reason) == 0) return i + 1;
    APPEND(notes, reason);
    return notes->count;
}

static void print_operation(Op op, const Registry *registry, const Inventory *machine, Footnotes *notes,
                            Language language) {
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
        if (lacking) printf(tr(language, "  (cannot run: see [%zu])"), footnote(notes, lacking->why_not.message));
        FOR_EACH (refusal, &machine->refusals)
            if (&registry->items[refusal->index] == variant)
                printf(tr(language, "  (not in %s: see [%zu])"), word_name(&type_words, refusal->type),
                       footnote(notes, refusal->why.message));
        printf("\n");
    }
    printf("\n");
}

static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    (void)arguments;
    Registry registry;
    Inventory machine;
    const bool ok = inventory_take_all(&registry, &machine, error);
    Footnotes notes = {0};
    for (Op op = OP_GEMM; ok && op < OP_COUNT; op++) print_operation(op, &registry, &machine, &notes, error->language);
    for (size_t i = 0; i < notes.count; i++) printf("[%zu] %s\n", i + 1, notes.items[i]);
    const char *no_wgmma = inventory_lacks_wgmma(error->language);
    if (ok && no_wgmma) puts(trf(error->language, "Note: %s.", no_wgmma).text);
    free(notes.items);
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
