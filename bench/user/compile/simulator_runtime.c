#include "bench/user/compile/simulator_runtime.h"

#include <string.h>

#include "core/embedded.h"
#include "core/list.h"
#include "core/prefix.h"

// The headers come first, and cublas_v2.h is the first of them.
extern const Embedded simulator_runtime_files[];

char *simulator_runtime_text(void) {
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    for (const Embedded *file = simulator_runtime_files; file->name; file++) {
        for (const char *line = file->bytes, *end; (end = strchr(line, '\n')); line = end + 1)
            if (!starts_with(line, "#include \"")) fwrite(line, 1, (size_t)(end + 1 - line), out);
    }
    return text_close(&buffer);
}

const char *simulator_cublas_header(void) { return simulator_runtime_files[0].bytes; }
