#include "bench/lab/bundle.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/lab/agent.h"
#include "build_facts.h"
#include "core/files.h"
#include "core/module_path.h"

// One line in single quotes, with no backslash or exclamation mark, is the same to every login shell.
const char bundle_script[] = "sh -c 'exec 2>&1; "
                             "folder=$(mktemp -d) && tar -xmf - -C \"$folder\" && "
                             "IFS= read -r program <\"$folder/program\" && "
                             "\"${program:-$folder/gemmlab}\" " AGENT_COMMAND " \"$folder\"; "
                             "rm -rf \"$folder\"; echo \"" BUNDLE_END "\"'";

enum { BLOCK = 512 };
static const char zeros[2 * BLOCK];

// The fields of tar's oldest format, which every tar reads. Numbers are in octal.
typedef struct {
    char name[100], mode[8], owner[8], group[8], size[12], time[12], checksum[8], rest[356];
} TarHeader;

static bool add_bytes(int archive, const char *name, const char *bytes, size_t size) {
    TarHeader header = {.mode = "0000700", .owner = "0000000", .group = "0000000", .time = "00000000000"};
    snprintf(header.name, sizeof header.name, "%s", name);
    snprintf(header.size, sizeof header.size, "%011o", (unsigned)size);
    memset(header.checksum, ' ', sizeof header.checksum);
    uint16_t sum = 0;
    for (size_t i = 0; i < sizeof header; i++) sum = (uint16_t)(sum + ((const unsigned char *)&header)[i]);
    snprintf(header.checksum, sizeof header.checksum, "%06o", sum);
    return write_all(archive, &header, sizeof header) && write_all(archive, bytes, size) &&
           write_all(archive, zeros, (BLOCK - size % BLOCK) % BLOCK);
}

static bool add_file(int archive, const char *name, const char *path, bool whole_lines) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    bool ok = file >= 0 && fstat(file, &facts) == 0;
    size_t size = ok ? (size_t)facts.st_size : 0;
    char *bytes = allocate(size, 1);
    ok = ok && read_all(file, bytes, size);
    while (whole_lines && size > 0 && bytes[size - 1] != '\n') size--;
    ok = ok && add_bytes(archive, name, bytes, size);
    free(bytes);
    if (file >= 0) close(file);
    return ok;
}

static bool add_program(int archive, const Lab *lab) {
    static const char *const modules[] = {BUILD_OPENACC_MODULE, BUILD_SIMULATED_MODULE};
    const char *installed = lab->settings->program;
    char *line = new_string("%s\n", installed ? installed : "");
    bool ok = add_bytes(archive, "program", line, strlen(line)) &&
              (installed || add_file(archive, "gemmlab", "/proc/self/exe", false));
    for (size_t i = 0; ok && !installed && i < COUNT(modules); i++) {
        char *module = module_path(modules[i]);
        ok = !module || add_file(archive, modules[i], module, false);
        free(module);
    }
    free(line);
    return ok;
}

static bool add_order(int archive, const LabSettings *settings, const char *host) {
    TextBuffer buffer;
    FILE *stream = text_open(&buffer);
    fprintf(stream, "%s%c%g%c%d%c", host, '\0', settings->max_load, '\0', settings->gpus, '\0');
    for (size_t i = 0; i < settings->sweep.count; i++) fprintf(stream, "%s%c", settings->sweep.items[i], '\0');
    char *order = text_close(&buffer);
    const bool ok = add_bytes(archive, AGENT_ORDER, order, buffer.size);
    free(order);
    return ok;
}

bool bundle_pack(const Lab *lab, const Node *node, int *descriptor, Error *error) {
    const int archive = *descriptor = memfd_create("bundle", MFD_CLOEXEC);
    const bool ok =
        archive >= 0 && add_program(archive, lab) &&
        add_order(archive, lab->settings, node ? node->name : BUNDLE_ANY_HOST) &&
        (node ? add_file(archive, AGENT_ROWS, node->results, true) : add_bytes(archive, AGENT_ROWS, "", 0)) &&
        write_all(archive, zeros, sizeof zeros) && lseek(archive, 0, SEEK_SET) == 0;
    return ok || fail(error, EXIT_INTERNAL, "cannot pack the files for the machines (%s)", strerror(errno));
}
