#include "report/sections/fleet_tables.h"

// In the order of the first ranking that has them, trying the GPU's before the CPU's.
static MachineList best_first(const Rankings *rankings, Set devices) {
    const Fleet *fleet = rankings->fleet;
    MachineList order = {0};
    bool *listed = allocate(fleet->machines.count, sizeof *listed);
    for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--)
        for (Op op = OP_NONE; op < OP_COUNT && (devices & SET(device)); op++)
            FOR_EACH (standing, &rankings->of[device][op].standings) {
                const Machine *machine = standing->machine;
                if (!listed[machine - fleet->machines.items]) APPEND(&order, machine);
                listed[machine - fleet->machines.items] = true;
            }
    for (size_t i = 0; i < fleet->machines.count && (devices & SET(DEVICE_NONE)); i++)
        if (!listed[i]) APPEND(&order, &fleet->machines.items[i]);
    free(listed);
    return order;
}

Table score_table(const Rankings *rankings, size_t limit) {
    const Language language = rankings->fleet->view.language;
    Table table = {0};
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Machine"));
    for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) {
        table_column(&table, ALIGN_LEFT, "%s", device_name(device));
        table_column(&table, ALIGN_RIGHT, tr(language, "%s score,\nGFLOP/s"), device_name(device));
        if (device == DEVICE_GPU) table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Tensor f16,\nGFLOP/s"));
    }
    const MachineList order = best_first(rankings, ~0u);
    for (size_t i = 0; i < order.count && i < limit; i++) {
        const Machine *machine = order.items[i];
        table_text(&table, machine->label.text);
        for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) {
            const Standing *standing = ranking_find(&rankings->of[device][OP_NONE], machine);
            table_text(&table,
                       device == DEVICE_GPU ? machine->about[DEVICE_NONE]->gpu : machine->about[DEVICE_NONE]->cpu);
            table_text(&table, standing ? number_text(language, standing->gflops).text : "");
            if (device == DEVICE_GPU)
                table_text(&table, number_text(language, tensor_figure(machine, rankings->mode)).text);
        }
    }
    free(order.items);
    return table;
}

static String place_text(const Ranking *ranking, const Machine *machine, Language language) {
    const Standing *standing = ranking_find(ranking, machine), *leader = ranking->standings.items;
    if (!standing || ranking->standings.count < 2) return (String){""};
    return stringf("%zu (%s)", standing->place, percent_text(language, standing->gflops / leader->gflops).text);
}

Table ranking_table(const Rankings *rankings, Device device) {
    const Language language = rankings->fleet->view.language;
    Table table = {0};
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Machine"));
    bool contested = false;
    for (Op op = OP_GEMM; op < OP_COUNT; op++) {
        table_column(&table, ALIGN_RIGHT, "%s", word_name(&op_words, op));
        contested = contested || rankings->of[device][op].standings.count > 1;
    }
    const MachineList order = best_first(rankings, SET(device));
    for (size_t i = 0; i < order.count && contested; i++) {
        table_text(&table, order.items[i]->label.text);
        for (Op op = OP_GEMM; op < OP_COUNT; op++)
            table_text(&table, place_text(&rankings->of[device][op], order.items[i], language).text);
    }
    free(order.items);
    return table;
}

static char *names_of(MachineList machines) {
    TextBuffer buffer;
    FILE *list = text_open(&buffer);
    for (size_t i = 0; i < machines.count; i++) fprintf(list, "%s%s", i ? "; " : "", machines.items[i]->label.text);
    return text_close(&buffer);
}

static void note_absent(Lines *lines, const Ranking *ranking, Language language) {
    if (!ranking->absent.count) return;
    char *names = names_of(ranking->absent);
    if (ranking->op)
        lines_add(lines, language, TR("Not ranked in %s on the %s, for lack of the shared points: %s."),
                  word_name(&op_words, ranking->op), device_name(ranking->device), names);
    else
        lines_add(lines, language, TR("No %s score, for lack of a score point (any preset measures them): %s."),
                  device_name(ranking->device), names);
    free(names);
}

static void note_points(Lines *lines, const Ranking *by_op, Language language) {
    String counts = {""};
    for (const Ranking *ranking = by_op + OP_GEMM; ranking < by_op + OP_COUNT; ranking++)
        if (ranking->standings.count + ranking->absent.count > 1)
            string_join(&counts, ", ",
                        trf(language, "%s %zu of %zu", word_name(&op_words, ranking->op),
                            ranking->standings.count > 1 ? ranking->shared : 0, ranking->shared + ranking->unshared)
                            .text);
    if (*counts.text)
        lines_add(lines, language,
                  TR("%s points ranked: %s. A point is left out unless every ranked machine has a time for it."),
                  device_name(by_op->device), counts.text);
}

Lines ranking_notes(const Rankings *rankings) {
    const Language language = rankings->fleet->view.language;
    Lines lines = {0};
    if (rankings->other_modes)
        lines_add(&lines, language, TR("GPUs are ranked in one mode (%s); --cache and --memory choose another."),
                  mode_text(rankings->mode, language).text);
    for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) {
        note_points(&lines, rankings->of[device], language);
        for (Op op = OP_NONE; op < OP_COUNT; op++) note_absent(&lines, &rankings->of[device][op], language);
    }
    return lines;
}

String ranking_title(Device device, Language language) {
    return trf(language, "%s: place in each operation, and speed as a share of the leader's", device_name(device));
}
