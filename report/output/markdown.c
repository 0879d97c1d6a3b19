// Markdown that GitHub and pandoc read alike.
#include <string.h>

#include "report/output/document.h"

// Besides markup, this stops what only some readers act on: $maths$, @mentions, :emoji: and bare links.
void put_markdown_text(FILE *stream, const char *text, bool prose) {
    const char *const marker = text + strspn(text, "0123456789"); // a line that opens with "1." or "-" is a list
    for (const char *at = text; *at; at++) {
        const bool opens_list = at == marker && strchr("+-.)", *at) && (at[1] == ' ' || at == text);
        const bool in_word = strchr(":.", *at) && !strchr(" \n0123456789", at[1]);
        if (!prose && (strchr("\\`*_[]<>|#&~$@^!", *at) || opens_list || in_word)) fputc('\\', stream);
        fputc(*at == '\n' ? ' ' : *at, stream);
    }
}

static void put_caption(FILE *stream, const Part *part) {
    fputc('*', stream);
    put_markdown_text(stream, part->text, false);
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
                put_markdown_text(stream, table_at(table, line ? line - 1 : 0, column), false);
            fputc(' ', stream);
        }
        fputs("|\n", stream);
    }
}

void put_markdown_part(FILE *stream, const Part *part, const char *folder) {
    if (part->kind == PART_TABLE) {
        put_caption(stream, part);
        fputc('\n', stream);
        put_table(stream, &part->table);
    } else if (part->kind == PART_FIGURE) {
        const String picture = figure_picture(&part->figure, folder, "png", "svg");
        if (*picture.text) fprintf(stream, "![](%s)\n\n", picture.text);
        put_caption(stream, part);
    } else {
        if (part->kind == PART_HEADING) fprintf(stream, "%.*s ", part->level, "######");
        if (part->kind == PART_ITEM) fputs("- ", stream);
        put_markdown_text(stream, part->text, part->prose);
        fputc('\n', stream);
    }
}

void document_write_markdown(const Document *document, const char *folder, FILE *stream) {
    for (size_t i = 0; i < document->parts.count; i++) {
        const Part *part = &document->parts.items[i];
        if (i && !(part->kind == PART_ITEM && part[-1].kind == PART_ITEM)) fputc('\n', stream);
        put_markdown_part(stream, part, folder);
    }
}
