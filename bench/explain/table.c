#include "bench/explain/table.h"

#include "bench/user/call.h"
#include "core/results_write.h"

char *explanation_header(void) {
    static const char *const header[] = {"name",   "block",    "file",         "line",  "space",
                                         "access", "requests", "transactions", "ideal", "sampled"};
    return csv_line(header, COUNT(header));
}

static bool share_a_row(const AccessProfile *a, const AccessProfile *b) {
    return a->line.file == b->line.file && a->line.number == b->line.number && a->space == b->space &&
           a->kind == b->kind;
}

static void put_row(FILE *out, const Explanation *explanation, const char *name, const AccessProfile *access,
                    Traffic traffic) {
    static const char *const spaces[] = {
        [SPACE_GLOBAL] = "global", [SPACE_SHARED] = "shared", [SPACE_CONSTANT] = "constant", [SPACE_LOCAL] = "local"};
    static const char *const kinds[] = {[ACCESS_LOAD] = "load", [ACCESS_STORE] = "store", [ACCESS_ATOMIC] = "atomic"};
    const Profile *profile = &explanation->profiled.profile;
    const String path = explanation_path(explanation, access->line.file);
    const ShortText block = sides_text(explanation->profiled.profile.main.block),
                    line = short_text("%u", access->line.number);
    const ShortText counts[] = {short_text("%.0f", traffic.requests), short_text("%.0f", traffic.transactions),
                                short_text("%.0f", traffic.ideal)};
    const char *sampled = profile->is_cut || profile->blocks_run < profile->blocks ? "1" : "0";
    const char *const cells[] = {
        name,           block.text,     path.text,      line.text, spaces[access->space], kinds[access->kind],
        counts[0].text, counts[1].text, counts[2].text, sampled};
    char *row = csv_line(cells, COUNT(cells));
    fputs(row, out);
    free(row);
}

char *explanation_rows(const Explanation *explanation, const char *name) {
    const Profile *profile = &explanation->profiled.profile;
    const AccessProfile *end = profile->accesses + profile->access_count;
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    Traffic traffic = {0};
    for (const AccessProfile *access = profile->accesses; access < end; access++) {
        traffic = traffic_add(traffic, access->traffic);
        if (access + 1 < end && share_a_row(access, access + 1)) continue;
        put_row(out, explanation, name, access, traffic);
        traffic = (Traffic){0};
    }
    return text_close(&buffer);
}
