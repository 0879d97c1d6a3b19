#include "bench/user/compile/simulator_runtime.h"

#include <regex.h>
#include <string.h>

#include "core/embedded.h"
#include "core/list.h"

// The headers come first, and cublas_v2.h is the first of them.
extern const Embedded simulator_runtime_files[];

char *simulator_runtime_text(void) {
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    for (const Embedded *file = simulator_runtime_files; file->name; file++) {
        for (const char *line = file->bytes, *end; (end = strchr(line, '\n')); line = end + 1)
            if (strncmp(line, "#include \"", strlen("#include \"")) != 0)
                fwrite(line, 1, (size_t)(end + 1 - line), out);
    }
    return text_close(&buffer);
}

const char *simulator_cublas_header(void) { return simulator_runtime_files[0].bytes; }

String simulator_runtime_lacks(const char *messages) {
    regex_t pattern;
    regmatch_t parts[6];
    String name = {""};
    if (regcomp(&pattern,
                "undefined reference to .(_*(cuda|cublas|curand|cu[A-Z])[[:alnum:]_]*)|"
                "identifier \"((cublas|CUBLAS_)[[:alnum:]_]*)\" is undefined",
                REG_EXTENDED) != 0)
        return name;
    if (regexec(&pattern, messages, COUNT(parts), parts, 0) == 0) {
        const regmatch_t found = parts[1].rm_so >= 0 ? parts[1] : parts[3];
        name = stringf("%.*s", (int)(found.rm_eo - found.rm_so), messages + found.rm_so);
    }
    regfree(&pattern);
    return name;
}
