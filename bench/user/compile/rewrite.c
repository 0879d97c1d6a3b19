#include "bench/user/compile/rewrite.h"

#include <stdlib.h>
#include <string.h>

// What courses' headers and older toolkits provide, and a host function may use.
static const struct {
    const char *names, *definition;
} stand_ins[] = {
    {"checkCudaErrors HANDLE_ERROR CHECK CUDA_CHECK CHECK_CUDA CUDA_CALL CUDA_SAFE_CALL cudaCheck gpuErrchk wbCheck "
     "cutilSafeCall",
     "(...) (void)(__VA_ARGS__)"},
    {"getLastCudaError wbLog wbTime_start wbTime_stop", "(...) (void)0"},
    {"cudaThreadSynchronize", " cudaDeviceSynchronize"},
    {"__int64", " long long"},
};

typedef struct {
    const Outline *outline;
    const Defines *defines;
    FILE *head, *body; // what goes before the user's text, and that text
    const char *written;
    StringSet placed; // the defines that took the place of the file's own
    size_t includes;
} Writer;

// Copies the text up to `begin`, and passes over the rest up to `end`, but for its line ends.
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

// A header that this machine lacks becomes a harmless one.
static void rewrite_include(Writer *writer, const Token *directive, Span words) {
    const Token *open = words.begin + 1, *close = token_is(open, "<") ? span_find(words, ">") : open;
    if (!close || (close == open && (open->kind != TOKEN_STRING || open->length < 2))) return;
    const int length = (int)(close->text + close->length - open->text) - 2;
    const size_t number = writer->includes++;
    fprintf(writer->head,
            "#if __has_include(<%.*s>)\n#define GEMMLAB_HEADER_%zu \"%.*s\"\n"
            "#else\n#define GEMMLAB_HEADER_%zu \"stddef.h\"\n#endif\n",
            length, open->text + 1, number, length, open->text + 1, number);
    replace_token(writer, directive, string_format("#include GEMMLAB_HEADER_%zu", number).text);
}

static void rewrite_directive(Writer *writer, const Token *directive, bool dropped) {
    Tokens words = tokens_of_directive(directive);
    const Token *keyword = tokens_span(&words).begin;
    const Define *define = token_is(keyword, "define") ? defines_find(writer->defines, keyword + 1) : NULL;
    if (define) {
        replace_token(writer, directive, string_format("#define %s %s", define->name.text, define->value.text).text);
        string_set_add(&writer->placed, define->name.text);
    } else if (token_is(keyword, "include")) {
        rewrite_include(writer, directive, tokens_span(&words));
    } else if (token_is(keyword, "pragma") && dropped) {
        replace_token(writer, directive, "");
    }
    free(words.items);
}

// `const int TILE = 16` takes a --define as a macro does.
static void rewrite_constant(Writer *writer, const Token *name) {
    const Define *define = defines_find(writer->defines, name);
    const Span all = tokens_span(&writer->outline->all);
    if (!define || !token_is(name + 1, "=") || !token_is(name - 1, "int unsigned long size_t uint auto , {")) return;
    const Token *end = span_find_outer((Span){name + 2, all.end}, ", ; } >");
    if (end == all.end) return;
    replace(writer, name[1].text + 1, end->text, define->value.text);
    string_set_add(&writer->placed, define->name.text);
}

static void write_body(Writer *writer, const Dependencies *dependencies) {
    const Outline *outline = writer->outline;
    const Span all = tokens_span(&outline->all);
    const Item *item = outline->items.items, *end = item + outline->items.count;
    for (const Token *token = all.begin; token < all.end; token++) {
        while (item < end && token->text > item->whole.end[-1].text) item++;
        const bool dropped = dependencies && item < end && !dependencies->needs[item - outline->items.items];
        if (token->kind == TOKEN_DIRECTIVE)
            rewrite_directive(writer, token, dropped);
        else if (dropped && item_holds(item, token))
            replace_token(writer, token, "");
        else
            rewrite_constant(writer, token);
    }
    fputs(writer->written, writer->body);
}

static bool file_declares(const Outline *outline, const Token *name) {
    bool found = macros_find(&outline->macros, name);
    for (size_t i = 0; i < outline->items.count; i++)
        found = found || (outline->items.items[i].name && token_equal(outline->items.items[i].name, name));
    return found;
}

static void write_stand_ins(FILE *out, const Outline *outline) {
    for (size_t i = 0; i < COUNT(stand_ins); i++) {
        Tokens names = tokenize(stand_ins[i].names, strlen(stand_ins[i].names));
        for (const Token *name = tokens_span(&names).begin; name < tokens_span(&names).end; name++) {
            char *text = token_text(name);
            if (strstr(outline->text, text) && !file_declares(outline, name))
                fprintf(out, "#define %s%s\n", text, stand_ins[i].definition);
            free(text);
        }
        free(names.items);
    }
}

void rewrite_source(FILE *out, const Outline *outline, const Dependencies *dependencies, const Defines *defines) {
    char *body = NULL;
    size_t size = 0;
    Writer writer = {outline, defines, out, text_stream(&body, &size), outline->text};
    write_body(&writer, dependencies);
    fclose(writer.body);
    write_stand_ins(out, outline);
    for (const Define *define = defines->items; define < defines->items + defines->count; define++)
        if (!string_set_has(&writer.placed, define->name.text))
            fprintf(out, "#define %s %s\n", define->name.text, define->value.text);
    fputs(body, out);
    free(body);
    string_set_free(&writer.placed);
}
