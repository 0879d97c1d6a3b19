#include "bench/user/scan/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/user/scan/tokens.h"
#include "core/encoding.h"
#include "core/files.h"

enum { SIZE_LIMIT = 1 << 20, MAX_HEADERS = 64 };

// The text in UTF-8, with no byte-order mark and no carriage returns; or NULL if it is not text.
static char *decode(const char *bytes, size_t size) {
    const char *wide = encoding_if_wide(bytes, size);
    char *text = encoding_to_utf8(wide ? wide : "UTF-8", bytes, &size);
    if (!text && !wide) text = encoding_to_utf8("CP1251", bytes, &size);
    if (!text && !wide) text = memcpy(allocate(size + 1, 1), bytes, size); // other code pages matter only in comments
    if (!text || memchr(text, '\0', size)) {
        free(text);
        return NULL;
    }
    size_t kept = 0;
    for (size_t i = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < size; i++)
        if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = (char)(text[i] == '\r' ? '\n' : text[i]);
    text[kept] = '\0';
    return text;
}

static bool read_text(const char *path, char **text, Error *error) {
    struct stat status;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool opened = descriptor >= 0 && fstat(descriptor, &status) == 0;
    const bool fits = opened && S_ISREG(status.st_mode) && status.st_size <= SIZE_LIMIT;
    const size_t size = fits ? (size_t)status.st_size : 0;
    char *bytes = allocate(size + 1, 1);
    const bool read = fits && read_all(descriptor, bytes, size);
    const int cause = errno;
    *text = read ? decode(bytes, size) : NULL;
    free(bytes);
    if (descriptor >= 0) close(descriptor);
    if (!opened || fits != read)
        return fail(error, EXIT_USAGE, "cannot read %s (%s): check the name", path, strerror(cause));
    return *text || fail(error, EXIT_USAGE, "%s is not a text file of up to 1 MiB: name a source file", path);
}

static void mark_line(FILE *out, const char *path, size_t line) {
    fprintf(out, "\n#line %zu \"", line);
    for (; *path; path++) {
        if (strchr("\"\\", *path)) fputc('\\', out);
        fputc((unsigned char)*path < ' ' ? '?' : *path, out);
    }
    fputs("\"\n", out);
}

static size_t count_newlines(const char *begin, const char *end) {
    size_t count = 0;
    for (; begin < end; begin++) count += *begin == '\n';
    return count;
}

// The file that `#include "name"` means, if it lies where the name says; or NULL.
static char *local_header(const char *path, const Token *words) {
    if (!token_is(words, "include") || !token_starts_with(words + 1, "\"") || words[1].length < 3) return NULL;
    const char *slash = strrchr(path, '/');
    const int folder = slash && words[1].text[1] != '/' ? (int)(slash + 1 - path) : 0;
    char *header = new_string("%.*s%.*s", folder, path, (int)words[1].length - 2, words[1].text + 1);
    for (char *sign = header + folder; (sign = strchr(sign, '\\'));) *sign = '/';
    if (access(header, F_OK) == 0) return header;
    free(header);
    return NULL;
}

// Each file is pasted once, as its include guard would have it.
static bool paste(FILE *out, const char *path, StringSet *pasted, Error *error) { // NOLINT(misc-no-recursion)
    char *real = realpath(path, NULL), *text = NULL;
    const size_t before = pasted->count;
    string_set_take(pasted, real ? real : new_string("%s", path));
    if (pasted->count == before) return true;
    if (pasted->count > MAX_HEADERS)
        return fail(error, EXIT_USAGE, "%s is one of over %d headers: put the kernel in a file of its own", path,
                    MAX_HEADERS);
    if (!read_text(path, &text, error)) return false;

    Tokens tokens = tokenize(text, strlen(text));
    const char *written = text;
    bool ok = true;
    mark_line(out, path, 1);
    for (const Token *token = tokens.items; ok && token < tokens.items + tokens.count; token++) {
        if (token->kind != TOKEN_DIRECTIVE) continue;
        Tokens words = tokens_of_directive(token);
        char *header = local_header(path, tokens_span(&words).begin);
        // A mark inside a branch that is not taken goes unseen, so each later branch needs its own.
        if (header || (pasted->count > before + 1 && token_is(tokens_span(&words).begin, "elif else endif"))) {
            const char *end = token->text + token->length;
            fwrite(written, 1, (size_t)((header ? token->text : end) - written), out);
            ok = !header || paste(out, header, pasted, error);
            mark_line(out, path, 1 + count_newlines(text, end));
            written = end;
        }
        free(header);
        free(words.items);
    }
    fprintf(out, "%s\n", written);
    free(tokens.items);
    free(text);
    return ok;
}

bool source_read(const char *path, char **text, Error *error) {
    size_t size = 0;
    StringSet pasted = {0};
    FILE *out = text_stream(text, &size);
    const bool ok = paste(out, path, &pasted, error);
    fclose(out);
    string_set_free(&pasted);
    return ok;
}

SourceLine source_place(const char *text, const char *at) {
    const char *mark = NULL;
    for (const char *next = text; (next = strstr(next, "\n#line ")) && next < at; next++) mark = next;
    SourceLine place = {"", 1 + count_newlines(text, at)};
    if (!mark) return place;
    char *name = NULL;
    place.line = strtoul(mark + strlen("\n#line "), &name, 10) + count_newlines(mark, at) - 2;
    name += strspn(name, " \"");
    snprintf(place.file, sizeof place.file, "%.*s", (int)strcspn(name, "\"\n"), name);
    return place;
}
