#include "report/output/document.h"

#include <string.h>
#include <sys/stat.h>

#include "report/output/assets.h"

void document_heading(Document *document, int level, const char *text) {
    APPEND(&document->parts, (Part){PART_HEADING, new_string("%s", text), level});
}

void document_paragraph(Document *document, const char *text) {
    APPEND(&document->parts, (Part){PART_PARAGRAPH, new_string("%s", text)});
}

void document_prose(Document *document, const char *name) {
    const char *at = asset_text("report/sections/text/%s/%s.md", language_code(document->language), name);
    while (*at) {
        const bool item = strncmp(at, "- ", 2) == 0;
        char *text = allocate(strlen(at) + 1, 1), *out = text;
        // A part runs up to an empty line or the next item.
        for (at += item ? 2 : 0; *at && !(*at == '\n' && strchr("\n-", at[1])); at++) {
            *out++ = (char)(*at == '\n' ? ' ' : *at);
            if (*at == '\n') at += strspn(at + 1, " ");
        }
        APPEND(&document->parts, (Part){item ? PART_ITEM : PART_PARAGRAPH, text, .prose = true});
        at += strspn(at, "\n");
    }
}

void document_list(Document *document, Lines lines) {
    for (size_t i = 0; i < lines.count; i++) APPEND(&document->parts, (Part){PART_ITEM, lines.items[i]});
    free(lines.items);
}

void document_table(Document *document, const char *caption, Table table) {
    if (table_rows(&table) < 2) {
        table_free(&table);
        return;
    }
    char *text = new_string(tr(document->language, "Table %zu. %s"), ++document->tables, caption);
    APPEND(&document->parts, (Part){PART_TABLE, text, .table = table});
}

void document_figure(Document *document, const char *caption, Figure figure) {
    char *text = new_string(tr(document->language, "Figure %zu. %s"), ++document->figures, caption);
    APPEND(&document->parts, (Part){PART_FIGURE, text, .figure = figure});
}

void document_free(Document *document) {
    FOR_EACH (part, &document->parts) {
        free(part->text);
        table_free(&part->table);
        free(part->figure.name);
        free(part->figure.script);
        free(part->figure.data);
    }
    free(document->parts.items);
}

String figure_picture(const Figure *figure, const char *folder, const char *format, const char *fallback) {
    const char *const formats[] = {format, fallback};
    for (size_t i = 0; i < COUNT(formats); i++) {
        const String picture = stringf("charts/%s.%s", figure->name, formats[i]);
        char *path = new_string("%s/%s", folder, picture.text);
        struct stat facts;
        const bool drawn = stat(path, &facts) == 0 && facts.st_size > 0;
        free(path);
        if (drawn) return picture;
    }
    return (String){""};
}

void document_explain_undrawn(Document *document, const char *folder) {
    FOR_EACH (part, &document->parts) {
        if (part->kind != PART_FIGURE || *figure_picture(&part->figure, folder, "svg", "png").text) continue;
        char *caption = part->text;
        part->text = new_string(tr(document->language, "%s (Not drawn: that takes gnuplot 5.2 or later.)"), caption);
        free(caption);
    }
}
