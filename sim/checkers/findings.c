#include "sim/checkers/findings.h"

#include <string.h>

Finding *finding_at(SimReport *report, FindingKind kind, unsigned line) {
    for (Finding *finding = report->findings; finding < report->findings + report->finding_count; finding++)
        if (finding->kind == kind && finding->site.source.line == line) return finding;
    return NULL;
}

bool finding_is_new(const Launch *launch, FindingKind kind, const Instruction *in) {
    SimReport *report = &launch->device->report;
    return report->finding_count < MAX_FINDINGS && !finding_at(report, kind, in->location.line);
}

// If the report is full, the new finding replaces the last. Callers whose findings matter less ask finding_is_new
// first.
void finding_add(SimReport *report, Finding finding) {
    if (finding_at(report, finding.kind, finding.site.source.line)) return;
    if (report->finding_count == MAX_FINDINGS) report->finding_count--;
    report->findings[report->finding_count++] = finding;
}

Site site_of(const Launch *launch, const Instruction *in, unsigned thread, AccessKind access) {
    Site site = {.source.line = in->location.line, .access = access};
    snprintf(site.source.file, sizeof site.source.file, "%s", ptx_file(launch->kernel->module, in->location));
    memcpy(site.block, launch->block, sizeof site.block);
    unflatten(thread, launch->block_size, site.thread);
    return site;
}

Place place_of(const Region *region, uint64_t address, unsigned bytes) {
    if (!region) return (Place){SPACE_GENERIC, .base = address, .bytes = bytes};
    return (Place){region->space, region->name, region->base, region->size, (int64_t)(address - region->base), bytes};
}
