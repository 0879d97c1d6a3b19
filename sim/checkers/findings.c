#include "sim/checkers/findings.h"

#include <string.h>

static bool is_new(const SimReport *report, FindingKind kind, unsigned line) {
    for (size_t i = 0; i < report->finding_count; i++)
        if (report->findings[i].kind == kind && report->findings[i].site.line == line) return false;
    return report->finding_count < MAX_FINDINGS;
}

bool finding_is_new(const Launch *launch, FindingKind kind, const Instruction *in) {
    return is_new(&launch->device->report, kind, in->location.line);
}

// A full report gives up its last finding to one that ends the launch or spoils the output.
void finding_add(SimReport *report, Finding finding) {
    if (report->finding_count == MAX_FINDINGS) report->finding_count--;
    if (is_new(report, finding.kind, finding.site.line)) report->findings[report->finding_count++] = finding;
}

void unflatten(uint64_t index, const unsigned size[3], unsigned place[3]) {
    for (int axis = 0; axis < 3; index /= size[axis++]) place[axis] = (unsigned)(index % size[axis]);
}

Site site_of(const Launch *launch, const Instruction *in, unsigned thread, AccessKind access) {
    Site site = {.line = in->location.line, .access = access};
    snprintf(site.file, sizeof site.file, "%s", ptx_file(launch->kernel->module, in->location));
    memcpy(site.block, launch->block, sizeof site.block);
    unflatten(thread, launch->block_size, site.thread);
    return site;
}

Place place_of(const Region *region, uint64_t address, unsigned bytes) {
    if (!region) return (Place){SPACE_GENERIC, .base = address, .bytes = bytes};
    return (Place){region->space, region->name, region->base, region->size, (int64_t)(address - region->base), bytes};
}
