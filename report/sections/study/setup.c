// What was measured, and on what.
#include <string.h>

#include "report/sections/machine_facts.h"
#include "report/sections/study/parts.h"
#include "report/sections/study/variant_notes.h"

static String sizes_text(const Slice *slice) {
    const Language language = slice->view->language;
    const ShortText first = slice_size_text(slice, slice->groups.items);
    if (slice->groups.count == 1) return trf(language, "at size %s", first.text);
    return trf(language, "at sizes from %s to %s", first.text,
               slice_size_text(slice, &slice->groups.items[slice->groups.count - 1]).text);
}

// Neighbours that are described alike, as a user's kernels are, share an item.
static Lines variant_items(const Subject *subject) {
    const Language language = subject->view.language;
    Lines items = {0}, names = {0};
    FOR_EACH (each, &subject->tracks) {
        const RowPoint *track = *each;
        const bool last = each + 1 == subject->tracks.items + subject->tracks.count;
        const String description = variant_description(&subject->machine, track, language);
        sentence_add(&names, language, "`%s`", shortened(track->name, 60).text);
        if (!last && each[1]->row->device == track->row->device &&
            strcmp(description.text, variant_description(&subject->machine, each[1], language).text) == 0)
            continue;
        sentence_add(&items, language, TR("%s, on the %s: %s."), listed(names, language).text,
                     device_name(track->row->device), description.text);
        names = (Lines){0};
    }
    return items;
}

void write_task(const Draft *draft) {
    const Subject *subject = draft->viewed;
    const Slice *slice = subject->whole;
    const Language language = draft->language;
    const Operation *entry = operation(slice->op);
    Section section = section_begin(draft, 2, tr(language, "Task"));
    sentence_add(
        &section.text, language,
        TR("The task is to compute %s (`%s`) on numbers of type `%s` %s, to check each result, and to find what "
           "decides the speed."),
        entry->formula, word_name(&op_words, slice->op), word_name(&type_words, slice->type), sizes_text(slice).text);
    if (slice->oblong)
        sentence_add(&section.text, language, TR("A size is written as %s."), size_notation(slice->op, true));
    else if (entry->has_m && !entry->is_elementwise)
        sentence_add(&section.text, language, TR("At size n a matrix is n × n."));
    const size_t filter = slice->groups.items[0].problem.shape.filter;
    if (filter && !slice->oblong) sentence_add(&section.text, language, TR("The filter is %zu × %zu."), filter, filter);
    if (subject->omitted_kernels)
        sentence_add(&section.text, language, TR("Slower kernels that only the appendix shows: %zu."),
                     subject->omitted_kernels);
    FOR_EACH (track, &subject->tracks) {
        if (!(*track)->block.x) continue;
        sentence_add(&section.text, language, TR("Brackets after a kernel's name give its block of threads."));
        break;
    }
    sentence_add(&section.text, language,
                 subject->tracks.count > 1 ? TR("These variants are compared:") : TR("One variant is measured:"));
    document_list(draft->document, variant_items(subject));
    section_end(draft, section);
}

static void add_device(Lines *lines, const Slice *slice, Device device) {
    const Machine *machine = slice->machine;
    const Language language = slice->view->language;
    const Row *row = machine->about[device];
    if (!machine_has_times(machine, device)) return;
    String details = device == DEVICE_GPU ? gpu_memory_text(machine, language) : (String){""};
    if (device == DEVICE_CPU && row->cores > 0) details = trf(language, "cores in use: %.0f", row->cores);
    if (device == DEVICE_GPU) string_join(&details, ", ", row->gpu_arch);
    if (device == DEVICE_GPU && *row->pcie) string_join(&details, ", ", stringf("PCIe %s", row->pcie).text);
    String text = stringf("%s", machine_model(machine, device));
    if (*details.text) string_join(&text, " ", stringf("(%s)", details.text).text);
    const Ceilings *ceilings = &machine->ceilings[device];
    const double peak = ceilings_gflops(ceilings, UNIT_FMA, slice->type);
    Lines measured = {0};
    if (peak > 0)
        lines_add(&measured, language, TR("%s in %s"), rate_text(language, type_rate_kind(slice->type), peak).text,
                  word_name(&type_words, slice->type));
    if (ceilings->gbps > 0)
        lines_add(&measured, language, TR("%s from memory"), rate_text(language, RATE_BYTES, ceilings->gbps).text);
    if (measured.count)
        string_join(&text, ". ", trf(language, "Measured ceilings: %s", listed(measured, language).text).text);
    lines_add(lines, language, "%s: %s.", device_name(device), text.text);
}

void write_machine(const Draft *draft) {
    const Machine *machine = &draft->viewed->machine;
    const Language language = draft->language;
    const Row *row = machine->about[DEVICE_NONE],
              *gpu = machine_has_times(machine, DEVICE_GPU) ? machine->about[DEVICE_GPU] : NULL;
    Lines lines = {0};
    for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) add_device(&lines, draft->viewed->whole, device);
    String software = stringf("%s", gpu ? gpu->toolkit : "");
    if (gpu && *gpu->driver) string_join(&software, ", ", stringf("%s %s", tr(language, "driver"), gpu->driver).text);
    string_join(&software, ", ", row->compiler);
    string_join(&software, ", ", stringf("gemmlab%s%s", *row->version ? " " : "", row->version).text);
    lines_add(&lines, language, TR("Software: %s."), software.text);
    if (*row->sweep)
        sentence_add(&lines, language, TR("Run on %s, %.10s, as `gemmlab %s`."), machine->label.text, row->started_utc,
                     row->sweep);
    document_list(draft->document, lines);
}
