// Markdown that GitHub and pandoc read alike.
#include <string.h>

#include "report/output/document.h"

// Besides markup, this stops what only some readers act on: $maths$, @mentions, :emoji: and bare links.
static void put_plain(FILE *stream, const char *text, size_t length, bool opens_line) {
    const char *const marker = text + strspn(text, "0123456789"); // a line that opens with "1." or "-" is a list
    for (const char *at = text; at < text + length; at++) {
        const bool opens_list = opens_line && at == marker && strchr("+-.)", *at) && (at[1] == ' ' || at == text);
        const bool in_word = strchr(":.", *at) && !strchr(" \n0123456789", at[1]);
        if (strchr("\\`*_[]<>{|#&~$@^!", *at) || opens_list || in_word) fputc('\\', stream);
        fputc((unsigned char)*at < ' ' ? ' ' : *at, stream);
    }
}

// Backquotes, more of them than any run in the code has.
static void put_fence(FILE *stream, const char *code, size_t length, size_t least) {
    for (size_t i = 0, run = 0; i < length; i++) {
        run = code[i] == '`' ? run + 1 : 0;
        if (run >= least) least = run + 1;
    }
    while (least--) fputc('`', stream);
}

static void put_code(FILE *stream, const char *code, size_t length) {
    const char *padding = memchr(code, '`', length) ? " " : "";
    put_fence(stream, code, length, 1);
    fprintf(stream, "%s%.*s%s", padding, (int)length, code, padding);
    put_fence(stream, code, length, 1);
}

void put_markdown_text(FILE *stream, const char *text) {
    const char *const start = text;
    for (bool code = false; *text; code = !code) {
        const size_t length = strcspn(text, CODE_MARK);
        if (code) put_code(stream, text, length);
        if (!code) put_plain(stream, text, length, text == start);
        text += length + (text[length] != '\0');
    }
}

void put_markdown_code_block(FILE *stream, const char *source) {
    put_fence(stream, source, strlen(source), 3);
    fprintf(stream, "\n%s\n", source);
    put_fence(stream, source, strlen(source), 3);
    fputc('\n', stream);
}

static void put_caption(FILE *stream, const Part *part, Language language) {
    fprintf(stream, "*%s", caption_label(part, language).text);
    put_markdown_text(stream, part->text);
    fputs("*\n", stream);
}

// Line 1 is the rule under the headings.
static void put_table(FILE *stream, const Table *table) {
    for (size_t line = 0; line <= table_rows(table); line++) {
        for (size_t column = 0; column < table->columns.count; column++) {
            if (!table_shows(table, column)) continue;
            fputs("| ", stream);
            if (line == 1)
                fputs(table->columns.items[column] == ALIGN_RIGHT ? "--:" : ":--", stream);
            else
                put_markdown_text(stream, table_at(table, line ? line - 1 : 0, column));
            fputc(' ', stream);
        }
        fputs("|\n", stream);
    }
}

static void put_text_part(FILE *stream, const Part *part) {
    if (part->kind == PART_HEADING) fprintf(stream, "%.*s ", (int)part->number, "######");
    if (part->kind == PART_ITEM) fputs("- ", stream);
    if (part->kind == PART_NUMBERED_ITEM) fprintf(stream, "%zu. ", part->number);
    if (part->kind == PART_LINK) fputc('[', stream);
    put_markdown_text(stream, part->text + strspn(part->text, " "));
    if (part->kind == PART_LINK) fprintf(stream, "](%s)", part->body);
    fputc('\n', stream);
}

void put_markdown_part(FILE *stream, const Part *part, Language language, const char *folder) {
    if (part->kind == PART_TABLE || part->kind == PART_LISTING) {
        put_caption(stream, part, language);
        fputc('\n', stream);
        if (part->kind == PART_TABLE) put_table(stream, &part->table);
        if (part->kind == PART_LISTING) put_markdown_code_block(stream, part->body);
    } else if (part->kind == PART_FIGURE) {
        const String picture = figure_picture(&part->figure, folder, "png", "svg");
        if (*picture.text) fprintf(stream, "![](%s)\n\n", picture.text);
        put_caption(stream, part, language);
    } else {
        put_text_part(stream, part);
    }
}

void document_write_markdown(const Document *document, const char *folder, FILE *stream) {
    for (size_t i = 0; i < document->parts.count; i++) {
        const Part *part = &document->parts.items[i];
        const bool item = part->kind == PART_ITEM || part->kind == PART_NUMBERED_ITEM;
        if (i && !(item && part[-1].kind == part->kind)) fputc('\n', stream);
        put_markdown_part(stream, part, document->language, folder);
    }
}
