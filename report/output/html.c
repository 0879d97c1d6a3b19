// One page that needs no other file and runs no script.
#include <string.h>

#include "report/output/assets.h"
#include "report/output/document.h"

void put_markup_text(FILE *stream, const char *text, bool prose) {
    for (bool code = false; *text; text++) {
        if (prose && *text == '`') {
            code = !code;
            fputs(code ? "<code>" : "</code>", stream);
        } else if (strchr("<>&\"'", *text)) {
            fprintf(stream, "&#%d;", *text);
        } else {
            fputc(*text == '\n' ? ' ' : *text, stream);
        }
    }
}

static void put_element(FILE *stream, const char *tag, const char *attributes, const char *text, bool prose) {
    fprintf(stream, "<%s%s>", tag, attributes);
    put_markup_text(stream, text, prose);
    fprintf(stream, "</%s>", tag);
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
static void put_figure(FILE *stream, const Part *part, const char *folder) {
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
    fputs("<figcaption>", stream);
    put_markup_text(stream, part->text, false);
    fprintf(stream, " <small>charts/%s.gp</small></figcaption></figure>", part->figure.name);
    free(path);
}

static void put_table(FILE *stream, const Part *part) {
    const Table *table = &part->table;
    fputs("<div class=\"table\"><table>", stream);
    put_element(stream, "caption", "", part->text, false);
    for (size_t row = 0; row < table_rows(table); row++) {
        fputs(row ? "\n<tr>" : "<thead><tr>", stream);
        for (size_t column = 0; column < table->columns.count; column++)
            if (table_shows(table, column))
                put_element(stream, row ? "td" : "th",
                            table->columns.items[column] == ALIGN_RIGHT ? " class=\"n\"" : "",
                            table_at(table, row, column), false);
        fputs(row ? "</tr>" : "</tr></thead>", stream);
    }
    fputs("</table></div>", stream);
}

static void put_contents(FILE *stream, const Document *document) {
    fputs("<nav>", stream);
    for (size_t i = 0; i < document->parts.count; i++) {
        const Part *part = &document->parts.items[i];
        if (part->kind != PART_HEADING || part->level == 1) continue;
        put_element(stream, "a", stringf(" class=\"l%d\" href=\"#s%zu\"", part->level, i).text, part->text, false);
        fputc('\n', stream);
    }
    fputs("</nav>\n", stream);
}

static bool is_item(const Document *document, size_t index) {
    return index < document->parts.count && document->parts.items[index].kind == PART_ITEM;
}

static void put_part(FILE *stream, const Document *document, size_t index, const char *folder) {
    const Part *part = &document->parts.items[index];
    switch (part->kind) {
    case PART_HEADING:
        put_element(stream, stringf("h%d", part->level).text, stringf(" id=\"s%zu\"", index).text, part->text, false);
        break;
    case PART_PARAGRAPH: put_element(stream, "p", "", part->text, part->prose); break;
    case PART_ITEM:
        if (index == 0 || !is_item(document, index - 1)) fputs("<ul>", stream);
        put_element(stream, "li", "", part->text, part->prose);
        if (!is_item(document, index + 1)) fputs("</ul>", stream);
        break;
    case PART_TABLE: put_table(stream, part); break;
    case PART_FIGURE: put_figure(stream, part, folder); break;
    }
    fputc('\n', stream);
}

void document_write_html(const Document *document, const char *folder, FILE *stream) {
    fprintf(stream,
            "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
            language_code(document->language));
    put_element(stream, "title", "", document->parts.items[0].text, false);
    fprintf(stream, "\n<style>\n%s</style>\n</head>\n<body>\n<main>\n", asset_text("report/output/report.css"));
    for (size_t i = 0; i < document->parts.count; i++) put_part(stream, document, i, folder);
    fputs("</main>\n", stream);
    put_contents(stream, document);
    fputs("</body>\n</html>\n", stream);
}
