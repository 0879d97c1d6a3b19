#include "report/output/assets.h"

#include <string.h>

#include "core/embedded.h"
#include "core/list.h"

extern const Embedded report_assets[];

const char *asset_text(const char *path_format, ...) {
    va_list arguments;
    va_start(arguments, path_format);
    char *path = new_string_from(path_format, arguments);
    va_end(arguments);
    const Embedded *asset = report_assets;
    while (asset->name && strcmp(asset->name, path) != 0) asset++;
    free(path);
    if (!asset->name) abort(); // it is missing from report/meson.build
    return asset->bytes;
}
