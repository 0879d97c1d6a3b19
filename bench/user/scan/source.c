#include "bench/user/scan/source.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "core/encoding.h"
#include "core/files.h"

enum { SIZE_LIMIT = 8 << 20, MAX_HEADERS = 256 };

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

void source_add(Source *source, const char *path, char *text) {
    const SourceFile file = {new_string("%s", path), realpath(path, NULL), text, tokenize(text, strlen(text))};
    FOR_EACH (token, &file.tokens) token->file = (unsigned)source->count;
    APPEND(source, file);
}

void source_translate(Source *source, char *text) {
    SourceFile *file = source->items;
    free(file->tokens.items);
    *file = (SourceFile){file->path, file->real_path, text, tokenize(text, strlen(text)), file->text};
}

static bool is_header_name(const Token *token) {
    return token->kind == TOKEN_STRING &&
           fnmatch("\"*.@(h|hh|hpp|cuh|inc|inl)\"", token_string(token).text, FNM_EXTMATCH) == 0;
}

Token directive_header(const Token *directive) {
    Tokens tokens = tokens_of_directive(directive);
    const Span words = tokens_span(&tokens);
    const bool includes = token_is(words.begin, "include");
    const Token *close = includes && token_is(words.begin + 1, "<") ? span_find(words, ">") : NULL;
    Token name = {0};
    if (close) name = (Token){TOKEN_STRING, words.begin[1].text, (size_t)(close->text + 1 - words.begin[1].text)};
    for (const Token *word = words.begin; word < words.end && !name.length; word++)
        if (includes ? word->kind == TOKEN_STRING && word->length > 2 : is_header_name(word)) name = *word;
    free(tokens.items);
    return name;
}

// A program beside the file may share its name with a standard header, such as <array>.
static bool is_header(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && strchr(basename(path), '.');
}

// Where the directive's header is, beside its file or in one of the folders; or "". Windows writes paths with
// backslashes.
static String header_path(const Source *source, const Token *directive) {
    const Token quoted = directive_header(directive);
    if (quoted.length < 3) return (String){""};
    String name = stringf("%.*s", (int)quoted.length - 2, quoted.text + 1);
    for (char *sign = name.text; (sign = strchr(sign, '\\'));) *sign = '/';
    const char *path = source->items[directive->file].path, *slash = strrchr(path, '/');
    String header = stringf("%.*s%s", slash && *name.text != '/' ? (int)(slash + 1 - path) : 0, path, name.text);
    for (size_t i = 0; source->folders && i < source->folders->count && !is_header(header.text); i++)
        header = stringf("%s/%s", source->folders->items[i], name.text);
    return is_header(header.text) ? header : (String){""};
}

// The number of the file at a path, or the count of files if it has not been read.
static size_t find_file(const Source *source, const char *path) {
    char *real = realpath(path, NULL);
    size_t number = real ? 0 : source->count;
    while (number < source->count &&
           !(source->items[number].real_path && strcmp(source->items[number].real_path, real) == 0))
        number++;
    free(real);
    return number;
}

size_t source_find_header(const Source *source, const Token *directive) {
    const size_t number = find_file(source, header_path(source, directive).text);
    return number < source->count ? number : 0;
}

static bool add_file(Source *source, const char *path, Error *error) {
    if (source->count > MAX_HEADERS)
        return fail(error, EXIT_USAGE, "%s is one of over %d headers: put the kernel in a file of its own", path,
                    MAX_HEADERS);
    struct stat status;
    const bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    char *bytes = NULL;
    size_t size = 0;
    const bool read = special || read_file(path, SIZE_LIMIT, &bytes, &size) ||
                      fail(error, EXIT_USAGE, "cannot read %s (%s): check the name", path, strerror(errno));
    char *text = read && !special && size <= SIZE_LIMIT ? decode(bytes, size) : NULL;
    free(bytes);
    if (!text) return read && fail(error, EXIT_USAGE, "%s is not a text file of up to 8 MiB: name a source file", path);
    source_add(source, path, text);
    return true;
}

bool source_read(Source *source, const char *path, Error *error) {
    if (!add_file(source, path, error)) return false;
    for (size_t file = 0; file < source->count; file++) {
        const Span tokens = tokens_span(&source->items[file].tokens);
        for (const Token *token = tokens.begin; token < tokens.end; token++) {
            if (token->kind != TOKEN_DIRECTIVE) continue;
            const String header = header_path(source, token);
            if (*header.text && find_file(source, header.text) == source->count &&
                !add_file(source, header.text, error))
                return false;
        }
    }
    return true;
}

const SourceFile *source_find_named(const Source *source, const char *path) {
    FOR_EACH (file, source)
        if (strcmp(basename(file->path), basename(path)) == 0) return file;
    return NULL;
}

bool source_contains(const Source *source, const char *text) {
    FOR_EACH (file, source)
        if (strstr(file->text, text)) return true;
    return false;
}

void source_free(Source *source) {
    FOR_EACH (file, source) {
        free(file->path);
        free(file->real_path);
        free(file->text);
        free(file->script);
        free(file->tokens.items);
    }
    free(source->items);
}
