#include "report/output/document.h"

#include <string.h>
#include <sys/stat.h>

void document_heading(Document *document, int level, const char *text) {
    APPEND(&document->parts, (Part){PART_HEADING, new_string("%s", text), (size_t)level});
}

void document_text(Document *document, PartKind kind, const char *text) {
    APPEND(&document->parts, (Part){kind, new_string("%s", text)});
}

void document_link(Document *document, const char *text, const char *target) {
    APPEND(&document->parts, (Part){PART_LINK, new_string("%s", text), .body = new_string("%s", target)});
}

void document_listing(Document *document, const char *caption, const char *source) {
    APPEND(&document->parts,
           (Part){PART_LISTING, new_string("%s", caption), ++document->listings, new_string("%s", source)});
}

void document_insert_sentences(Document *document, size_t index, PartKind kind, Lines sentences) {
    if (!sentences.count) return;
    APPEND(&document->parts, (Part){0});
    Part *place = document->parts.items + index;
    memmove(place + 1, place, (document->parts.count - 1 - index) * sizeof *place);
    *place = (Part){kind, sentences_joined(sentences)};
}

void document_sentences(Document *document, Lines sentences) {
    document_insert_sentences(document, document->parts.count, PART_PARAGRAPH, sentences);
}

static void add_items(Document *document, PartKind kind, Lines lines) {
    for (size_t i = 0; i < lines.count; i++) APPEND(&document->parts, (Part){kind, lines.items[i], i + 1});
    free(lines.items);
}

void document_list(Document *document, Lines lines) { add_items(document, PART_ITEM, lines); }

void document_numbered_list(Document *document, Lines lines) { add_items(document, PART_NUMBERED_ITEM, lines); }

void document_table(Document *document, const char *caption, Table table) {
    if (table_rows(&table) < 2)
        table_free(&table);
    else
        APPEND(&document->parts, (Part){PART_TABLE, new_string("%s", caption), ++document->tables, .table = table});
}

static void figure_free(Figure *figure) {
    free(figure->name);
    free(figure->script);
    free(figure->data);
}

void document_figure(Document *document, const char *caption, Figure figure) {
    bool taken = false;
    FOR_EACH (part, &document->parts)
        taken = taken || (part->figure.name && strcmp(part->figure.name, figure.name) == 0);
    if (taken)
        figure_free(&figure);
    else if (caption)
        APPEND(&document->parts, (Part){PART_FIGURE, new_string("%s", caption), ++document->figures, .figure = figure});
    else
        APPEND(&document->unshown, figure);
}

void document_free(Document *document) {
    FOR_EACH (part, &document->parts) {
        free(part->text);
        free(part->body);
        table_free(&part->table);
        figure_free(&part->figure);
    }
    FOR_EACH (figure, &document->unshown) figure_free(figure);
    free(document->parts.items);
    free(document->unshown.items);
}

const char *caption_kind(const Part *part, Language language) {
    return tr(language, part->kind == PART_TABLE    ? TR("Table")
                        : part->kind == PART_FIGURE ? TR("Figure")
                                                    : TR("Listing"));
}

const char *caption_separator(Language language) { return language == LANGUAGE_RU ? " — " : ". "; }

String caption_label(const Part *part, Language language) {
    return stringf("%s %zu%s", caption_kind(part, language), part->number, caption_separator(language));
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
