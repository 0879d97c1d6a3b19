#include "bench/explain/listing.h"

#include <string.h>

#include "build_facts.h"
#include "core/files.h"

// A longer stretch of lines that never ran is left out.
enum { LONGEST_GAP = 8, NOTE_COLUMN = 72, TAB_STOP = 4, LARGEST_FILE = 1 << 24 };

String array_name(const Explanation *explanation, const AccessProfile *access) {
    if (*access->array.text) return stringf("`%s`", access->array.text);
    if (access->space == SPACE_LOCAL) return stringf("%s", tr(explanation->language, "local memory"));
    // A buffer that the host code made is known by its place among those in use.
    const Profile *profile = &explanation->profiled.profile;
    unsigned number = 1;
    for (size_t i = 0; i < profile->access_count; i++) {
        const AccessProfile *other = &profile->accesses[i], *first = profile->accesses;
        while (first->base != other->base) first++;
        number += first == other && other->space == access->space && !*other->array.text && other->base < access->base;
    }
    return trf(explanation->language, "buffer %u", number);
}

static String access_note(const Explanation *explanation, const AccessProfile *access) {
    static const char *const kinds[] = {
        [ACCESS_LOAD] = TR("load from %s"), [ACCESS_STORE] = TR("store to %s"), [ACCESS_ATOMIC] = TR("atomic on %s")};
    const Language language = explanation->language;
    const Traffic *traffic = &access->traffic;
    const double each = traffic->transactions / traffic->requests, ideal = traffic->ideal / traffic->requests;
    String cost = trf(language, "sectors per request %.3g, ideal %.3g", each, ideal);
    if (access->space == SPACE_CONSTANT) cost = trf(language, "addresses per request %.3g, ideal %.3g", each, ideal);
    if (access->space == SPACE_SHARED)
        cost = each > ideal ? trf(language, "bank conflicts, wavefronts per request %.3g, ideal %.3g", each, ideal)
                            : stringf("%s", tr(language, "no bank conflicts"));
    return stringf("%s: %s", trf(language, kinds[access->kind], array_name(explanation, access).text).text, cost.text);
}

// Returns the columns that it took.
static int print_text(const char *line) {
    int column = 0;
    for (; *line && *line != '\n'; line++) {
        const unsigned char byte = (unsigned char)*line;
        if (byte == '\t') column += printf("%*s", TAB_STOP - column % TAB_STOP, "");
        if (byte < ' ' || byte == 0x7f) continue;
        putchar(byte);
        column += (byte & 0xc0) != 0x80; // it starts a character
    }
    return column;
}

static void print_source_line(const Explanation *explanation, ProfileLine line, const char *text) {
    const Profile *profile = &explanation->profiled.profile;
    int used = printf("%5u  ", line.number);
    used += print_text(text);
    const int column = used > NOTE_COLUMN ? used : NOTE_COLUMN;
    for (const AccessProfile *access = profile->accesses; access < profile->accesses + profile->access_count;
         access++) {
        if (access->line.file != line.file || access->line.number != line.number) continue;
        printf("%s%*s <- %s", used ? "" : "\n", column - used, "", access_note(explanation, access).text);
        used = 0;
    }
    putchar('\n');
}

static const char *line_of(const char *text, unsigned number) {
    for (; number > 1 && *text; number--) text = strchrnul(text, '\n'), text += *text != '\0';
    return text;
}

static bool touches_memory(const Profile *profile, ProfileLine first, ProfileLine last) {
    for (const AccessProfile *access = profile->accesses; access < profile->accesses + profile->access_count; access++)
        if (access->line.file == first.file && access->line.number >= first.number &&
            access->line.number <= last.number)
            return true;
    return false;
}

// A built-in variant's source is read from where it was built. Without it, the lines have only their numbers.
static char *read_source(const Explanation *explanation, unsigned file) {
    const SourceFile *own = explanation_source(explanation, file);
    if (own) return new_string("%s", source_file_as_written(own));
    char *path =
        new_string("%s%s", explanation->source ? "" : BUILD_SOURCE "/", explanation_path(explanation, file).text);
    char *text = NULL;
    read_file(path, LARGEST_FILE, &text, &(size_t){0});
    free(path);
    return text ? text : new_string("%s", "");
}

void print_listing(const Explanation *explanation) {
    const Profile *profile = &explanation->profiled.profile;
    const LineProfile *end = profile->lines + profile->line_count;
    for (const LineProfile *first = profile->lines, *last = first; first < end; first = ++last) {
        const unsigned file = first->line.file;
        while (last + 1 < end && last[1].line.file == file && last[1].line.number <= last->line.number + LONGEST_GAP)
            last++;
        if (!touches_memory(profile, first->line, last->line)) continue;
        char *text = read_source(explanation, file);
        printf("\n%s\n", explanation_path(explanation, file).text);
        for (unsigned number = first->line.number; number <= last->line.number; number++)
            print_source_line(explanation, (ProfileLine){file, number}, line_of(text, number));
        free(text);
    }
}
