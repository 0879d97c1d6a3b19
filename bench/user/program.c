#include "bench/user/program.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/user/scan/source.h"

enum { LINES_SHOWN = 24 };

bool program_open(Program *program, CheckContext *context, const KernelFile *file, size_t setting, Error *error) {
    const char *dot = strrchr(file->path, '.'), *ending = dot ? dot : "";
    *program = (Program){context, file, strcasecmp(ending, ".cu") == 0 || strcasecmp(ending, ".cuh") == 0,
                         kernel_file_setting(file, setting)};
    if (!source_read(file->path, &program->text, error)) return false;
    if (!program->cuda && strcmp(ending, ".c") != 0)
        return fail(error, EXIT_USAGE, "%s is neither CUDA (.cu) nor C (.c): if it is one of those, rename it",
                    file->path);
    program->outline = outline_make(program->text, program->cuda, &program->defines);
    for (const Define *define = program->defines.items; define < program->defines.items + program->defines.count;
         define++)
        if (!strstr(program->text, define->name.text))
            return fail(error, EXIT_USAGE, "%s never mentions %s: correct the --define", file->path, define->name.text);
    return true;
}

void program_print_messages(const Program *program, FILE *stream) {
    const char *line = program->messages;
    for (int count = 0; line && *line && count < LINES_SHOWN; count++) {
        const int length = (int)strcspn(line, "\n");
        // nvcc's last line names our own copy of the file.
        if (!memmem(line, (size_t)length, "detected in the compilation of", strlen("detected in the compilation of")))
            fprintf(stream, "%.*s\n", length, line);
        line += length + (line[length] != '\0');
    }
}

void program_close(Program *program) {
    outline_free(&program->outline);
    free(program->defines.items);
    free(program->text);
    free(program->messages);
}
