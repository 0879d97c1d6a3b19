#include "bench/user/compile/rewrite.h"

#include <string.h>

#include "bench/user/compile/stand_ins.h"

// It is followed by a file's number, and the place there of the first token that it stands for.
#define MARKER "gemmlab_active"

typedef struct {
    const Source *source;
    const Defines *defines;
    bool **dropped;    // for each token of each file; NULL for the preprocessor, which gets markers instead
    FILE *head, *body; // what goes before the user's text, and the file that is being written
    const char *written;
    StringSet placed; // the defines that took the place of the file's own
    size_t includes;
} Writer;

// Copies the text up to `begin`, and replaces that up to `end`. Its newlines are kept, so line numbers do not change.
static void replace(Writer *writer, const char *begin, const char *end, const char *replacement) {
    if (begin < writer->written) return;
    fwrite(writer->written, 1, (size_t)(begin - writer->written), writer->body);
    fputs(replacement, writer->body);
    for (; begin < end; begin++)
        if (*begin == '\n') fputc('\n', writer->body);
    writer->written = end;
}

static void replace_token(Writer *writer, const Token *token, const char *replacement) {
    replace(writer, token->text, token->text + token->length, replacement);
}

// A header beside the file is read from our copy. One that is neither there nor on the system is replaced by the
// stand-in header, which is the last text.
static void rewrite_header(Writer *writer, const Token *directive, bool includes) {
    const Token name = directive_header(directive);
    if (!name.length) return;
    const size_t local = source_find_header(writer->source, directive);
    const String ours = stringf("\"" HEADER_NAME "\"", local ? local : writer->source->count);
    if (local && *name.text == '"') {
        replace_token(writer, &name, ours.text);
    } else if (includes) {
        const String macro = stringf("GEMMLAB_HEADER_%zu", writer->includes++);
        const String plain = stringf("%.*s", (int)name.length - 2, name.text + 1);
        fprintf(writer->head, "#if __has_include(<%s>)\n#define %s \"%s\"\n#else\n#define %s %s\n#endif\n", plain.text,
                macro.text, plain.text, macro.text, ours.text);
        replace_token(writer, &name, stringf(" %s", macro.text).text);
    }
}

static void rewrite_directive(Writer *writer, const Token *directive, bool dropped) {
    Tokens words = tokens_of_directive(directive);
    const Token *keyword = tokens_span(&words).begin;
    const Define *define = token_is(keyword, "define") ? defines_find(writer->defines, keyword + 1) : NULL;
    if (define) {
        replace_token(writer, directive, stringf("#define %s %s", define->name.text, define->value.text).text);
        string_set_add(&writer->placed, define->name.text);
    } else if (dropped && token_is(keyword, "pragma") && !token_is(keyword + 1, "once pack push_macro pop_macro")) {
        replace_token(writer, directive, "");
    } else {
        rewrite_header(writer, directive, token_is(keyword, "include"));
    }
    free(words.items);
}

// `const int TILE = 16` takes a --define as a macro does.
static void rewrite_constant(Writer *writer, const Token *name, const Token *last) {
    const Define *define = defines_find(writer->defines, name);
    if (!define || !token_is(name + 1, "=") || !token_is(name - 1, "int unsigned long size_t uint auto , {")) return;
    const Token *end = span_find_outer((Span){name + 2, last}, ", ; } >");
    if (end == last) return;
    if (writer->dropped) replace(writer, name[1].text + 1, end->text, define->value.text);
    string_set_add(&writer->placed, define->name.text);
}

static void write_for_module(Writer *writer, Span tokens) {
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        const bool dropped = writer->dropped[token->file][token->index];
        if (token->kind == TOKEN_DIRECTIVE)
            rewrite_directive(writer, token, dropped);
        else if (dropped)
            replace_token(writer, token, "");
        else
            rewrite_constant(writer, token, tokens.end);
    }
    fprintf(writer->body, "%s\n", writer->written);
}

static void write_for_preprocessor(Writer *writer, Span tokens) {
    fprintf(writer->body, MARKER " %u 1\n", tokens.begin->file);
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        rewrite_constant(writer, token, tokens.end);
        if (token->kind != TOKEN_DIRECTIVE) continue;
        fprintf(writer->body, "#line %u\n", token->line);
        writer->written = token->text;
        rewrite_directive(writer, token, false);
        replace(writer, token->text + token->length, token->text + token->length, "");
        fprintf(writer->body, "\n\n" MARKER " %u %u\n", token->file, token->index + 1);
    }
}

static char *write_file(Writer *writer, const SourceFile *file) {
    TextBuffer buffer;
    writer->body = text_open(&buffer);
    writer->written = file->text;
    fputs("#line 1 \"", writer->body);
    for (const char *at = file->path; *at; at++)
        fprintf(writer->body, strchr("\"\\", *at) ? "\\%c" : "%c", (unsigned char)*at < ' ' ? '?' : *at);
    fputs("\"\n", writer->body);
    (writer->dropped ? write_for_module : write_for_preprocessor)(writer, tokens_span(&file->tokens));
    return text_close(&buffer);
}

// `outline` is NULL for the preprocessor.
static Lines write_files(Writer writer, const Outline *outline) {
    Lines texts = {0};
    TextBuffer buffer;
    writer.head = text_open(&buffer);
    FOR_EACH (file, writer.source) APPEND(&texts, write_file(&writer, file));
    APPEND(&texts, outline ? stand_in_header(outline) : new_string("\n"));
    if (outline) stand_ins_write(writer.head, outline);
    FOR_EACH (define, writer.defines)
        if (!string_set_has(&writer.placed, define->name.text))
            fprintf(writer.head, "#define %s %s\n", define->name.text, define->value.text);
    fputs(texts.items[0], writer.head);
    free(texts.items[0]);
    texts.items[0] = text_close(&buffer);
    string_set_free(&writer.placed);
    return texts;
}

// The pragmas before an item go with it, and so do the inactive branches inside it.
static void mark_item(const Outline *outline, const Item *item, bool **dropped, bool value) {
    for (const Token *token = item->whole.begin; token < item->whole.end; token++) {
        const Span extent = outline_extent(outline, token);
        for (const Token *own = extent.begin; own < extent.end; own++)
            if (token > item->whole.begin || own->kind == TOKEN_DIRECTIVE || own + 1 == extent.end)
                dropped[own->file][own->index] = value;
    }
}

Lines rewrite_for_module(const Outline *outline, const Dependencies *needs, const Defines *defines) {
    const Source *source = outline->source;
    bool **dropped = allocate(source->count, sizeof *dropped);
    for (size_t i = 0; i < source->count; i++) dropped[i] = allocate(source->items[i].tokens.count, sizeof **dropped);
    // A header that is included twice puts its tokens in two items, and either may be needed.
    for (size_t i = 0; needs && i < outline->items.count; i++)
        mark_item(outline, &outline->items.items[i], dropped, true);
    for (size_t i = 0; needs && i < needs->items.count; i++) mark_item(outline, needs->items.items[i], dropped, false);
    const Lines texts = write_files((Writer){source, defines, dropped}, outline);
    for (size_t i = 0; i < source->count; i++) free(dropped[i]);
    free(dropped);
    return texts;
}

Lines rewrite_for_preprocessor(const Source *source, const Defines *defines) {
    return write_files((Writer){source, defines}, NULL);
}

// A marker stands for the tokens up to and including the next directive.
Spans read_markers(const Source *source, const char *preprocessed) {
    Spans active = {0};
    char *rest = NULL;
    for (const char *at = strstr(preprocessed, MARKER); at; at = strstr(rest, MARKER)) {
        const size_t file = strtoul(at + strlen(MARKER), &rest, 10), index = strtoul(rest, &rest, 10);
        if (file >= source->count || index == 0 || index >= source->items[file].tokens.count) continue;
        Span span = {source->items[file].tokens.items + index, source->items[file].tokens.items + index};
        while (span.end->kind != TOKEN_EDGE && span.end++->kind != TOKEN_DIRECTIVE) continue;
        APPEND(&active, span);
    }
    return active;
}
