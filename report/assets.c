#include "report/assets.h"

#include <stdlib.h>
#include <string.h>

#include "report/wording.h"

const Embedded *asset_find(const char *path) {
    for (const Embedded *asset = report_assets; asset->name; asset++)
        if (strcmp(asset->name, path) == 0) return asset;
    return NULL;
}

const char *asset_text(const char *path_format, ...) {
    va_list arguments;
    va_start(arguments, path_format);
    char *path = new_string_from(path_format, arguments);
    va_end(arguments);
    const Embedded *asset = asset_find(path);
    free(path);
    if (!asset) abort(); // it is missing from report/meson.build
    return asset->bytes;
}
