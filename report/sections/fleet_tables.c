#include "report/sections/fleet_tables.h"

#include "report/sections/machine_facts.h"

// Keeps the first machine with each model of the device, the last machine, and then those nearest the top.
static void keep_representatives(MachineList *order, Device device, size_t limit) {
    if (order->count <= limit) return;
    bool *kept = allocate(order->count, sizeof *kept);
    StringSet models = {0};
    size_t count = 1;
    kept[order->count - 1] = true;
    for (int filling = 0; filling <= 1; filling++)
        for (size_t i = 0; i < order->count && count < limit; i++) {
            const char *model = machine_model(order->items[i], device);
            if (kept[i] || (!filling && string_set_has(&models, model))) continue;
            string_set_add(&models, model);
            kept[i] = true;
            count++;
        }
    count = 0;
    for (size_t i = 0; i < order->count; i++)
        if (kept[i]) order->items[count++] = order->items[i];
    order->count = count;
    string_set_free(&models);
    free(kept);
}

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

MachineList ranked_machines(const Rankings *rankings, Device device, size_t limit) {
    MachineList order = best_first(rankings, SET(device));
    keep_representatives(&order, device, limit);
    return order;
}

Table score_table(const Rankings *rankings, size_t limit) {
    const Language language = rankings->fleet->view.language;
    Table table = {0};
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Machine"));
    for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) {
        table_column(&table, ALIGN_LEFT, "%s", device_name(device));
        table_column(&table, ALIGN_RIGHT, tr(language, "%s score,\nGFLOP/s"), device_name(device));
        if (device == DEVICE_GPU) table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Tensor f16,\nTFLOP/s"));
    }
    const MachineList order = best_first(rankings, ~0u);
    for (size_t i = 0; i < order.count && i < limit; i++) {
        const Machine *machine = order.items[i];
        table_text(&table, machine->label.text);
        for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) {
            const Standing *standing = ranking_find(&rankings->of[device][OP_NONE], machine);
            table_text(&table,
                       device == DEVICE_GPU ? machine->about[DEVICE_NONE]->gpu : machine->about[DEVICE_NONE]->cpu);
            table_text(&table, standing ? number_text(language, standing->rate).text : "");
            if (device == DEVICE_GPU)
                table_text(&table, number_text(language, tensor_figure(machine, rankings->mode) / 1e3).text);
        }
    }
    free(order.items);
    return table;
}

static void add_ceiling(Table *table, Language language, double value) {
    table_text(table, value > 0 ? number_text(language, value).text : "");
}

Table ceilings_side_by_side(const Rankings *rankings, Device device, size_t limit) {
    const Language language = rankings->fleet->view.language;
    Table table = {0};
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Machine"));
    table_column(&table, ALIGN_LEFT, "%s", device_name(device));
    TABLE_COLUMNS(&table, ALIGN_RIGHT, language, device == DEVICE_GPU ? TR("Memory") : TR("Cores"),
                  TR("Bandwidth,\nGB/s"), TR("f32,\nTFLOP/s"), TR("f64,\nTFLOP/s"), TR("Tensor f16,\nTFLOP/s"));
    const MachineList order = ranked_machines(rankings, device, limit);
    for (size_t i = 0; i < order.count; i++) {
        const Machine *machine = order.items[i];
        const Ceilings *ceilings = &machine->ceilings[device];
        const double cores = machine->about[device]->cores;
        table_text(&table, machine->label.text);
        table_text(&table, machine_model(machine, device));
        table_text(&table, device == DEVICE_GPU ? gpu_memory_text(machine, language).text
                           : cores > 0          ? stringf("%.0f", cores).text
                                                : "");
        add_ceiling(&table, language, ceilings->gbps);
        add_ceiling(&table, language, ceilings->gflops[UNIT_FMA][TYPE_F32] / 1e3);
        add_ceiling(&table, language, ceilings->gflops[UNIT_FMA][TYPE_F64] / 1e3);
        add_ceiling(&table, language, ceilings->gflops[UNIT_TENSOR][TYPE_F16] / 1e3);
    }
    free(order.items);
    return table;
}

static void add_with_share(Table *table, Language language, double rate, double leaders) {
    table_cell(table, "%s (%s)", number_text(language, rate).text, percent_text(language, rate / leaders).text);
}

Table score_points_table(const Rankings *rankings, Device device, size_t limit) {
    const Language language = rankings->fleet->view.language;
    const Ranking *ranking = &rankings->of[device][OP_NONE];
    Table table = {0};
    if (ranking->standings.count < 2) return table;
    const Standing *leader = ranking->standings.items;
    PointList leaders = {0};
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Machine"));
    for (Op op = OP_GEMM; op < OP_COUNT; op++) {
        const RowPoint *point = score_point(leader->machine, device, op, rankings->mode);
        if (!point) continue;
        APPEND(&leaders, point);
        table_column(&table, ALIGN_RIGHT, "%s\n%s", word_name(&op_words, op), problem_size_text(point->problem).text);
    }
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "score"));
    const MachineList order = ranked_machines(rankings, device, limit);
    FOR_EACH (machine, &order) {
        const Standing *standing = ranking_find(ranking, *machine);
        if (!standing) continue;
        table_text(&table, standing->machine->label.text);
        FOR_EACH (first, &leaders) {
            const Problem problem = (*first)->problem;
            const RowPoint *point = score_point(standing->machine, device, problem.op, rankings->mode);
            add_with_share(&table, language, problem_rate(problem, point_kernel_time(point).ms),
                           problem_rate(problem, point_kernel_time(*first).ms));
        }
        add_with_share(&table, language, standing->rate, leader->rate);
    }
    free(order.items);
    free(leaders.items);
    return table;
}

static String place_text(const Ranking *ranking, const Machine *machine, Language language) {
    const Standing *standing = ranking_find(ranking, machine), *leader = ranking->standings.items;
    if (!standing || ranking->standings.count < 2) return (String){""};
    return stringf("%zu (%s)", standing->place, percent_text(language, standing->rate / leader->rate).text);
}

Table ranking_table(const Rankings *rankings, Device device, size_t limit) {
    const Language language = rankings->fleet->view.language;
    Table table = {0};
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Machine"));
    bool contested = false;
    for (Op op = OP_GEMM; op < OP_COUNT; op++) {
        table_column(&table, ALIGN_RIGHT, "%s", word_name(&op_words, op));
        contested = contested || rankings->of[device][op].standings.count > 1;
    }
    const MachineList order = ranked_machines(rankings, device, limit);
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

String ceilings_title(Device device, Language language) {
    return trf(language, "%s: the measured ceilings", device_name(device));
}

String score_points_title(Device device, Language language) {
    return trf(language, "%s: the points behind the score, in GFLOP/s and as a share of the leader's",
               device_name(device));
}

void fleet_tables_write(Document *document, const Rankings *rankings, Device device, size_t limit) {
    const Language language = document->language;
    document_table(document, stringf("%s.", ceilings_title(device, language).text).text,
                   ceilings_side_by_side(rankings, device, limit));
    document_table(document, stringf("%s.", score_points_title(device, language).text).text,
                   score_points_table(rankings, device, limit));
    document_table(document, stringf("%s.", ranking_title(device, language).text).text,
                   ranking_table(rankings, device, limit));
}
