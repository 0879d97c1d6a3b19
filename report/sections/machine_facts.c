#include "report/sections/machine_facts.h"

#include <math.h>
#include <string.h>

static void add_fact(Table *table, const char *name, const char *value) {
    if (!*value) return;
    table_text(table, name);
    table_text(table, value);
}

static String whole_text(double value) { return isnan(value) ? (String){""} : stringf("%.0f", value); }

// Each library's version is only on that library's rows.
static String libraries_of(const Machine *machine) {
    String list = {""};
    FOR_EACH (member, &machine->all)
        if (!strstr(list.text, member->row->library)) string_join(&list, "; ", member->row->library);
    return list;
}

static size_t count_runs(const Machine *machine) {
    StringSet runs = {0};
    for (size_t i = 0; i < machine->rows.count; i++) {
        const Row *row = machine->rows.items[i];
        string_set_take(&runs, new_string("%s %s", row->started_utc, row->run_id));
    }
    const size_t count = runs.count;
    string_set_free(&runs);
    return count;
}

String gpu_memory_text(const Machine *machine, Language language) {
    const Row *row = machine->about[DEVICE_GPU];
    if (!row || !(row->gpu_memory_mib > 0)) return (String){""};
    return trf(language, "%s GiB", number_text(language, row->gpu_memory_mib / 1024).text);
}

Table facts_table(const Machine *machine, Language language) {
    const Row *row = machine->about[DEVICE_NONE], *gpu = machine->about[DEVICE_GPU] ? machine->about[DEVICE_GPU] : row;
    Table table = {0};
    TABLE_COLUMNS(&table, ALIGN_LEFT, language, TR("Property"), TR("Value"));
    add_fact(&table, tr(language, "Host"), row->host);
    add_fact(&table, "CPU", row->cpu);
    add_fact(&table, tr(language, "Usable cores"), whole_text(row->cores).text);
    add_fact(&table, "GPU", gpu->gpu);
    add_fact(&table, tr(language, "GPU architecture"), gpu->gpu_arch);
    add_fact(&table, tr(language, "GPU memory"), gpu_memory_text(machine, language).text);
    add_fact(&table, "PCIe", gpu->pcie);
    add_fact(&table, tr(language, "Driver"), gpu->driver);
    add_fact(&table, tr(language, "Toolkit"), gpu->toolkit);
    add_fact(&table, tr(language, "Libraries"), libraries_of(machine).text);
    add_fact(&table, tr(language, "Compiler"), row->compiler);
    add_fact(&table, tr(language, "Build type"), row->build);
    add_fact(&table, tr(language, "Environment"), row->environment);
    const size_t runs = count_runs(machine);
    if (runs > 1)
        add_fact(&table, tr(language, "Runs"), trf(language, "%zu; the lines below are of the newest", runs).text);
    add_fact(&table, tr(language, "gemmlab version"), row->version);
    add_fact(&table, tr(language, "Command"), row->sweep);
    add_fact(&table, tr(language, "Seed"), whole_text(row->seed).text);
    add_fact(&table, tr(language, "Started, UTC"), row->started_utc);
    return table;
}

static void add_ceiling(Table *table, Language language, Device device, const char *what, const char *of, double value,
                        const char *unit) {
    if (!(value > 0)) return;
    table_text(table, device_name(device));
    table_cell(table, "%s%s%s", what, *of ? ", " : "", of);
    table_text(table, number_text(language, value).text);
    table_text(table, unit);
}

Table ceilings_table(const Machine *machine, Language language) {
    const char *gbps = tr(language, "GB/s");
    Table table = {0};
    TABLE_COLUMNS(&table, ALIGN_LEFT, language, TR("Device"), TR("Ceiling"));
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Value"));
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Unit"));
    for (Device device = DEVICE_CPU; device < DEVICE_COUNT; device++) {
        const Ceilings *ceilings = &machine->ceilings[device];
        for (Unit unit = UNIT_FMA; unit < UNIT_COUNT; unit++)
            for (Type type = TYPE_F32; type < TYPE_COUNT; type++)
                add_ceiling(&table, language, device, unit_name(language, unit, type), word_name(&type_words, type),
                            ceilings->gflops[unit][type], rate_unit(language, type_rate_kind(type)));
        add_ceiling(&table, language, device, tr(language, "memory"), "", ceilings->gbps, gbps);
    }
    for (Memory memory = MEMORY_PAGEABLE; memory < MEMORY_COUNT; memory++) {
        const String of = mode_text((Mode){.memory = memory}, language);
        add_ceiling(&table, language, DEVICE_GPU, tr(language, "upload"), of.text,
                    machine_probe(machine, PROBE_UPLOAD, memory), gbps);
        add_ceiling(&table, language, DEVICE_GPU, tr(language, "download"), of.text,
                    machine_probe(machine, PROBE_DOWNLOAD, memory), gbps);
    }
    add_ceiling(&table, language, DEVICE_GPU, tr(language, "an empty kernel"), "",
                1e3 * machine_probe(machine, PROBE_LAUNCH, MEMORY_NONE), tr(language, "µs"));
    return table;
}
