#include "bench/cli/study_options.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "core/encoding.h"
#include "core/files.h"
#include "core/prefix.h"

enum { LISTING_KIB = 256 };

static const Option options[STUDY_OPTION_COUNT] = {STUDY_OPTIONS(0)};

static bool is_utf8_text(const char *bytes, size_t size) {
    char *text = memchr(bytes, '\0', size) ? NULL : encoding_to_utf8("UTF-8", bytes, &size);
    const bool valid = text;
    free(text);
    return valid;
}

static bool check_line(StudyOption option, const char *text, Error *error) {
    bool plain = text[strspn(text, " ")] && is_utf8_text(text, strlen(text));
    for (const char *at = text; *at; at++) plain = plain && !iscntrl((unsigned char)*at);
    return plain ||
           fail(error, EXIT_USAGE, "--%s takes one line of UTF-8 text: put it in quotes", options[option].name);
}

// Drops a byte-order mark, carriage returns, and the white space at the end.
static void tidy(char *text) {
    char *out = text;
    for (const char *at = text + (starts_with(text, "\xef\xbb\xbf") ? 3 : 0); *at; at++)
        if (*at != '\r') *out++ = *at;
    while (out > text && isspace((unsigned char)out[-1])) out--;
    *out = '\0';
}

static bool read_listing(const char *path, Authorship *authorship, Error *error) {
    char *text = NULL;
    size_t size = 0;
    const bool read = read_file(path, (size_t)LISTING_KIB * 1024, &text, &size);
    const int cause = errno;
    APPEND(&authorship->listings, (Listing){new_string("%s", basename(path)), text});
    if (!read) return fail(error, EXIT_USAGE, "cannot read the listing %s (%s): check its path", path, strerror(cause));
    if (size > (size_t)LISTING_KIB * 1024)
        return fail(error, EXIT_USAGE, "the listing %s is over %d KiB: give only the source that is to be printed",
                    path, LISTING_KIB);
    if (!is_utf8_text(text, size) || !is_utf8_text(path, strlen(path)))
        return fail(error, EXIT_USAGE, "the listing %s is not UTF-8 text: save it as UTF-8", path);
    tidy(text);
    return true;
}

bool authorship_read(const Arguments *arguments, size_t first, const char *folder, Authorship *authorship,
                     Error *error) {
    *authorship = (Authorship){arguments->values[first + STUDY_TITLE], arguments->values[first + STUDY_AUTHOR]};
    FOR_EACH (given, &arguments->given) {
        if (given->option < first || given->option >= first + STUDY_OPTION_COUNT) continue;
        const StudyOption option = (StudyOption)(given->option - first);
        if (!folder) return fail(error, EXIT_USAGE, "--%s is for a study: add --report DIR", options[option].name);
        if (!(option == STUDY_LISTING ? read_listing(given->value, authorship, error)
                                      : check_line(option, given->value, error)))
            return false;
    }
    return true;
}

void authorship_free(Authorship *authorship) {
    FOR_EACH (listing, &authorship->listings) {
        free(listing->name);
        free(listing->text);
    }
    free(authorship->listings.items);
}
