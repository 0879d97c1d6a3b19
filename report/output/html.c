// One page that needs no other file and runs no script.
#include <string.h>

#include "report/output/assets.h"
#include "report/output/document.h"

// Control characters become spaces, but for those that are `kept`.
static void put_escaped(FILE *stream, const char *text, size_t length, const char *kept) {
    for (const char *at = text; at < text + length; at++)
        if (strchr("<>&\"'", *at))
            fprintf(stream, "&#%d;", *at);
        else
            fputc((unsigned char)*at < ' ' && !strchr(kept, *at) ? ' ' : *at, stream);
}

void put_markup_text(FILE *stream, const char *text) { put_escaped(stream, text, strlen(text), ""); }

static void put_element(FILE *stream, const char *tag, const char *attributes, const char *text) {
    fprintf(stream, "<%s%s>", tag, attributes);
    for (bool code = false; *text; code = !code) {
        const size_t length = strcspn(text, CODE_MARK);
        fputs(code ? "<code>" : "", stream);
        put_escaped(stream, text, length, "");
        fputs(code ? "</code>" : "", stream);
        text += length + (text[length] != '\0');
    }
    fprintf(stream, "</%s>", tag);
}

static void put_caption(FILE *stream, const char *tag, const Part *part, Language language) {
    char *caption = new_string("%s%s", caption_label(part, language).text, part->text);
    put_element(stream, tag, part->figure.name ? stringf(" title=\"charts/%s.gp\"", part->figure.name).text : "",
                caption);
    free(caption);
}

static void put_base64(FILE *stream, FILE *source) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t got = 3; got == 3;) {
        unsigned char bytes[3] = {0};
        got = fread(bytes, 1, sizeof bytes, source);
        const unsigned bits = (unsigned)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
        for (size_t i = 0; got && i < 4; i++) fputc(i <= got ? digits[bits >> (18 - 6 * i) & 63] : '=', stream);
    }
}

// As an <img>, one SVG's ids cannot clash with another's, and it can be copied out of the page.
static void put_figure(FILE *stream, const Part *part, Language language, const char *folder) {
    const String picture = figure_picture(&part->figure, folder, "svg", "png");
    char *path = new_string("%s/%s", folder, picture.text);
    FILE *source = *picture.text ? fopen(path, "rbe") : NULL;
    fputs("<figure>", stream);
    if (source) {
        fprintf(stream, "<img alt=\"%s\" src=\"data:image/%s;base64,", part->figure.name,
                strstr(picture.text, ".svg") ? "svg+xml" : "png");
        put_base64(stream, source);
        fputs("\">", stream);
        fclose(source);
    }
    put_caption(stream, "figcaption", part, language);
    fputs("</figure>", stream);
    free(path);
}

static void put_listing(FILE *stream, const Part *part, Language language) {
    fputs("<figure class=\"listing\">", stream);
    put_caption(stream, "figcaption", part, language);
    fputs("<pre><code>", stream);
    put_escaped(stream, part->body, strlen(part->body), "\n\t");
    fputs("</code></pre></figure>", stream);
}

// A heading keeps its two lines.
static void put_cell(FILE *stream, const Table *table, size_t row, size_t column) {
    const char *tag = row ? "td" : "th", *text = table_at(table, row, column);
    fprintf(stream, "<%s%s>", tag, table->columns.items[column] == ALIGN_RIGHT ? " class=\"n\"" : "");
    put_escaped(stream, text, strlen(text), "\n");
    fprintf(stream, "</%s>", tag);
}

static void put_table(FILE *stream, const Part *part, Language language) {
    const Table *table = &part->table;
    fputs("<div class=\"table\"><table>", stream);
    put_caption(stream, "caption", part, language);
    for (size_t row = 0; row < table_rows(table); row++) {
        fputs(row ? "\n<tr>" : "<thead><tr>", stream);
        for (size_t column = 0; column < table->columns.count; column++)
            if (table_shows(table, column)) put_cell(stream, table, row, column);
        fputs(row ? "</tr>" : "</tr></thead>", stream);
    }
    fputs("</table></div>", stream);
}

static void put_contents(FILE *stream, const Document *document) {
    fputs("<nav>", stream);
    for (size_t i = 0; i < document->parts.count; i++) {
        const Part *part = &document->parts.items[i];
        if (part->kind != PART_HEADING || part->number == 1) continue;
        put_element(stream, "a", stringf(" class=\"l%zu\" href=\"#s%zu\"", part->number, i).text, part->text);
        fputc('\n', stream);
    }
    fputs("</nav>\n", stream);
}

static void put_item(FILE *stream, const Document *document, size_t index) {
    const Part *part = &document->parts.items[index];
    const char *list = part->kind == PART_ITEM ? "ul" : "ol";
    if (part[-1].kind != part->kind) fprintf(stream, "<%s>", list);
    put_element(stream, "li", "", part->text);
    if (index + 1 == document->parts.count || part[1].kind != part->kind) fprintf(stream, "</%s>", list);
}

static void put_part(FILE *stream, const Document *document, size_t index, const char *folder) {
    const Part *part = &document->parts.items[index];
    switch (part->kind) {
    case PART_HEADING:
        put_element(stream, stringf("h%zu", part->number).text, stringf(" id=\"s%zu\"", index).text, part->text);
        break;
    case PART_AUTHOR: put_element(stream, "p", " class=\"author\"", part->text); break;
    case PART_PARAGRAPH: put_element(stream, "p", "", part->text); break;
    case PART_NOTE: put_element(stream, "p", " class=\"note\"", part->text); break;
    case PART_ITEM:
    case PART_NUMBERED_ITEM: put_item(stream, document, index); break;
    case PART_LINK:
        put_element(stream, "a", stringf(" class=\"note\" href=\"%s\"", part->body).text, part->text);
        break;
    case PART_LISTING: put_listing(stream, part, document->language); break;
    case PART_TABLE: put_table(stream, part, document->language); break;
    case PART_FIGURE: put_figure(stream, part, document->language, folder); break;
    }
    fputc('\n', stream);
}

void document_write_html(const Document *document, const char *folder, FILE *stream) {
    fprintf(stream,
            "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
            language_code(document->language));
    put_element(stream, "title", "", document->parts.items[0].text);
    fprintf(stream, "\n<style>\n%s</style>\n</head>\n<body>\n<main>\n", asset_text("report/output/report.css"));
    for (size_t i = 0; i < document->parts.count; i++) put_part(stream, document, i, folder);
    fputs("</main>\n", stream);
    put_contents(stream, document);
    fputs("</body>\n</html>\n", stream);
}
