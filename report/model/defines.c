#include "report/model/defines.h"

#include <string.h>

PointList builds_of(const Slice *slice, const RowPoint *variant) {
    const PointList tracks = slice_main_tracks(slice);
    PointList builds = {0};
    FOR_EACH (track, &tracks)
        if (*(*track)->row->params && strcmp((*track)->row->variant, variant->row->variant) == 0)
            APPEND(&builds, *track);
    free(tracks.items);
    return builds;
}

static bool all_have(const PointList *builds, const char *define) {
    FOR_EACH (build, builds)
        if (!strstr(stringf(" %s ", (*build)->row->params).text, stringf(" %s ", define).text)) return false;
    return true;
}

String build_defines(const PointList *builds, const RowPoint *build, DefinePart part) {
    String params = stringf("%s", build->row->params), found = {""};
    for (char *rest = params.text; rest;) {
        char *define = strsep(&rest, " "), *equals = strchr(define, '=');
        if (all_have(builds, define)) continue;
        if (equals && part == DEFINE_NAMES) *equals = '\0';
        string_join(&found, ", ", equals && part == DEFINE_VALUES ? equals + 1 : define);
    }
    return found;
}
