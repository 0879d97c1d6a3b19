#include "bench/user/compile/failure.h"

#include <regex.h>
#include <string.h>
#include <sys/statvfs.h>

// A compiler that has run out of room cleans up as it stops, so a full disk shows a little space again.
enum { LEAST_FREE_BYTES = 4 << 20 };

// Each pattern is for one line. The lines that quote the user's code start with a space.
#define OWN_LINE "^([^ ].*)?"
#define NO_ROOM OWN_LINE "(No space left|Disk quota exceeded|File too large|[Ff]ile size limit|SIGXFSZ).*"
#define NO_MEMORY                                                                                                      \
    OWN_LINE "([Oo]ut of memory|memory exhausted|Cannot allocate memory|Memory allocation failure|failed to map|"      \
             "bad_alloc'$|Killed).*"
#define UNRESOLVED "Unresolved extern function"
#define FAULT_IN_TEXT                                                                                                  \
    "^[^ ].*(:[0-9]+|\\([0-9]+\\)): ([a-z]+ )?[Ee]rror|undefined reference to|multiple definition of|^ptxas.* "        \
    "error|" UNRESOLVED
// The last is what CUDA 11.5 makes of GCC 11's <functional>.
#define UNSUPPORTED_HOST                                                                                               \
    OWN_LINE "(unsupported GNU version|No supported gcc|std_function.h.*parameter packs not expanded).*"

// The `group`-th group of the first match, or "".
static String find_match(const char *text, const char *expression, size_t group) {
    regex_t pattern;
    regmatch_t parts[2];
    String found = {""};
    if (regcomp(&pattern, expression, REG_EXTENDED | REG_NEWLINE) != 0) return found;
    if (regexec(&pattern, text, COUNT(parts), parts, 0) == 0)
        found = stringf("%.*s", (int)(parts[group].rm_eo - parts[group].rm_so), text + parts[group].rm_so);
    regfree(&pattern);
    return found;
}

static bool is_full(const char *folder) {
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES;
}

bool failure_explain(const char *compiler, const char *said, const char *folder, CompileOptions options, Error *error) {
    const String no_room = find_match(said, NO_ROOM, 0), no_memory = find_match(said, NO_MEMORY, 0);
    const String first = stringf("%.*s", (int)strcspn(said, "\n"), said);
    const String unsupported = find_match(said, UNSUPPORTED_HOST, 0);
    if (*no_room.text || is_full(folder))
        return fail(error, EXIT_INTERNAL,
                    "there is no room to compile it (%.300s): free some, or set XDG_CACHE_HOME to another disk",
                    *no_room.text ? no_room.text : first.text);
    if (*no_memory.text)
        return fail(error, EXIT_INTERNAL,
                    "there is too little memory to compile it (%.300s): free some, or raise the limit", no_memory.text);
    if (*unsupported.text)
        return fail(error, EXIT_MISSING,
                    "%s does not work with this g++ (%.300s): install an older one, and run ./bootstrap again or set "
                    "NVCC_PREPEND_FLAGS=-ccbin=PATH",
                    compiler, unsupported.text);
    if (*find_match(said, FAULT_IN_TEXT, 0).text) {
        error_set(error, EXIT_USAGE, "it does not compile");
        return true;
    }
    if (options.extras && options.extras->fingerprint)
        return fail(error, EXIT_USAGE, "%s fails (%.300s): check each --with", compiler, first.text);
    return fail(error, EXIT_MISSING, "%s does not work here (%.*s): check its installation", compiler,
                (int)strlen(first.text), first.text);
}

bool failure_lacks_device_code(const char *said) { return strstr(said, UNRESOLVED); }

String failure_undefined_name(const char *said) {
    return find_match(said, "undefined reference to .([[:alnum:]_:]+)", 1);
}

String failure_missing_cuda_name(const char *said) {
    const String unlinked =
        find_match(said, "undefined reference to .(_*(cuda|cublas|curand|cu[A-Z])[[:alnum:]_]*)", 1);
    return *unlinked.text ? unlinked
                          : find_match(said, "identifier \"((cublas|CUBLAS_)[[:alnum:]_]*)\" is undefined", 1);
}
