#include "sim/checkers/findings.h"

#include <string.h>

static Finding *find_in_report(SimReport *report, FindingKind kind, const char *file, unsigned line) {
    for (Finding *finding = report->findings; finding < report->findings + report->finding_count; finding++) {
        const SourceLine *source = &finding->site.source; // its file's name may be cut short
        if (finding->kind == kind && source->line == line && strncmp(source->file, file, sizeof source->file - 1) == 0)
            return finding;
    }
    return NULL;
}

Finding *finding_at(const Launch *launch, FindingKind kind, const Instruction *in) {
    return find_in_report(&launch->device->report, kind, ptx_file(launch->kernel->module, in->location),
                          in->location.line);
}

bool finding_is_new(const Launch *launch, FindingKind kind, const Instruction *in) {
    return launch->device->report.finding_count < MAX_FINDINGS && !finding_at(launch, kind, in);
}

// If the report is full, the new finding replaces the last. Callers whose findings matter less ask finding_is_new
// first.
void finding_add(SimReport *report, Finding finding) {
    if (find_in_report(report, finding.kind, finding.site.source.file, finding.site.source.line)) return;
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
