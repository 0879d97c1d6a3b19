// What pandoc turns into report.docx: Markdown, with tables, captions and the title in Word's own XML. Left to
// itself, pandoc sets a table in the body's type with equal columns, and the wide ones break their words across lines.
// The styles and the page are in docx/word/.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/encoding.h"
#include "report/output/document.h"

// In twentieths of a point. The page is the A4 of docx/word/document.xml, less its margins.
enum { PAGE_WIDTH = 9638, CELL_MARGIN = 50, SMALLEST_FONT = 100, LARGEST_FONT = 190 };

// In sizes of the type, and never less than Arial needs.
static double text_need(const char *text) {
    double need = 0;
    for (; *text; text++) {
        if (continues_character(*text)) continue;
        const bool wide = isupper((unsigned char)*text) || strchr("mw%@", *text);
        need += strchr(" .,:;()-/fijlrt", *text) ? 0.34 : wide ? 0.89 : *text & 0x80 ? 0.64 : 0.56;
    }
    return need;
}

// A heading may break between words, and so may a cell that holds a sentence.
static double column_need(const Table *table, size_t column) {
    static const double SENTENCE = 20;
    double need = 1;
    for (size_t row = 1; row < table_rows(table); row++)
        need = fmax(need, fmin(text_need(table_at(table, row, column)), SENTENCE));
    char *heading = new_string("%s", table_at(table, 0, column));
    for (char *rest = heading; rest;) need = fmax(need, text_need(strsep(&rest, " \n")));
    free(heading);
    return need + 0.2;
}

typedef struct {
    int font_size;
    int *widths; // 0 for a column that is not shown
} TableLayout;

// The largest font in which the table fits the page, with each column's share in step with its need.
static TableLayout lay_out(const Table *table) {
    double needs = 0, room = PAGE_WIDTH;
    for (size_t column = 0; column < table->columns.count; column++) {
        if (!table_shows(table, column)) continue;
        needs += column_need(table, column);
        room -= 2 * CELL_MARGIN;
    }
    const TableLayout layout = {(int)fmax(SMALLEST_FONT, fmin(LARGEST_FONT, room / needs)),
                                allocate(table->columns.count, sizeof(int))};
    for (size_t column = 0; column < table->columns.count; column++)
        if (table_shows(table, column))
            layout.widths[column] = 2 * CELL_MARGIN + (int)(room * column_need(table, column) / needs);
    return layout;
}

// A line ending in the text breaks the line.
static void put_run(FILE *stream, const char *properties, const char *text) {
    char *copy = new_string("%s", text);
    fprintf(stream, "<w:r><w:rPr>%s</w:rPr>", properties);
    for (char *rest = copy; rest;) {
        fputs("<w:t xml:space='preserve'>", stream);
        put_markup_text(stream, strsep(&rest, "\n"));
        fputs(rest ? "</w:t><w:br/>" : "</w:t>", stream);
    }
    fputs("</w:r>", stream);
    free(copy);
}

// The number is a field, which Word counts anew when the reader adds a figure, and lists in a table of figures.
static void put_caption_label(FILE *stream, const Part *part, Language language) {
    const char *kind = caption_kind(part, language);
    put_run(stream, "", stringf("%s ", kind).text);
    fprintf(stream, "<w:fldSimple w:instr='SEQ %s \\* ARABIC'><w:r><w:t>%zu</w:t></w:r></w:fldSimple>", kind,
            part->number);
    put_run(stream, "", caption_separator(language));
}

static void put_paragraph(FILE *stream, const char *style, const Part *part, Language language) {
    fprintf(stream, "```{=openxml}\n<w:p><w:pPr><w:pStyle w:val='%s'/></w:pPr>", style);
    if (part->kind == PART_TABLE || part->kind == PART_LISTING) put_caption_label(stream, part, language);
    put_run(stream, "", part->text);
    fputs("</w:p>\n```\n\n", stream);
}

static void put_row(FILE *stream, const Table *table, const TableLayout *layout, size_t row) {
    enum { KEPT_ROWS = 25 }; // a table no longer than this stays on one page
    const String font = stringf("<w:sz w:val='%d'/>", layout->font_size / 10);
    const bool keep = !row || (table_rows(table) <= KEPT_ROWS && row + 1 < table_rows(table));
    fprintf(stream, "<w:tr><w:trPr><w:cantSplit/>%s</w:trPr>", row ? "" : "<w:tblHeader/>");
    for (size_t column = 0; column < table->columns.count; column++) {
        if (!layout->widths[column]) continue;
        fprintf(stream,
                "<w:tc><w:tcPr><w:tcW w:w='%d' w:type='dxa'/>%s</w:tcPr>"
                "<w:p><w:pPr><w:pStyle w:val='TableText'/>%s<w:jc w:val='%s'/></w:pPr>",
                layout->widths[column], row ? "" : "<w:shd w:val='clear' w:fill='EEEEEE'/>",
                keep ? "<w:keepNext/>" : "", table->columns.items[column] == ALIGN_RIGHT ? "right" : "left");
        put_run(stream, font.text, table_at(table, row, column));
        fputs("</w:p></w:tc>", stream);
    }
    fputs("</w:tr>", stream);
}

static void put_table(FILE *stream, const Part *part) {
    static const char *const borders[] = {"top", "left", "bottom", "right", "insideH", "insideV"};
    const Table *table = &part->table;
    const TableLayout layout = lay_out(table);
    fprintf(stream, "```{=openxml}\n<w:tbl><w:tblPr><w:tblW w:w='%d' w:type='dxa'/><w:tblBorders>", PAGE_WIDTH);
    for (size_t i = 0; i < COUNT(borders); i++)
        fprintf(stream, "<w:%s w:val='single' w:sz='4' w:color='999999'/>", borders[i]);
    fprintf(stream,
            "</w:tblBorders><w:tblLayout w:type='fixed'/><w:tblCellMar><w:left w:w='%d' w:type='dxa'/>"
            "<w:right w:w='%d' w:type='dxa'/></w:tblCellMar></w:tblPr><w:tblGrid>",
            CELL_MARGIN, CELL_MARGIN);
    for (size_t column = 0; column < table->columns.count; column++)
        if (layout.widths[column]) fprintf(stream, "<w:gridCol w:w='%d'/>", layout.widths[column]);
    fputs("</w:tblGrid>", stream);
    for (size_t row = 0; row < table_rows(table); row++) put_row(stream, table, &layout, row);
    fputs("</w:tbl><w:p><w:pPr><w:pStyle w:val='TableText'/></w:pPr></w:p>\n```\n", stream);
    free(layout.widths);
}

// In this form pandoc keeps the caption on the picture's page.
static void put_figure(FILE *stream, const Part *part, Language language, const char *picture) {
    fputs("![`", stream);
    put_caption_label(stream, part, language);
    fputs("`{=openxml}", stream);
    put_markdown_text(stream, part->text);
    fprintf(stream, "](%s){width=15cm}\n", picture);
}

static void put_part(FILE *stream, Part part, Language language, const char *folder) {
    const String picture = part.figure.name ? figure_picture(&part.figure, folder, "png", "svg") : (String){""};
    if (part.kind == PART_TABLE || part.kind == PART_LISTING) {
        put_paragraph(stream, "TableCaption", &part, language);
        if (part.kind == PART_TABLE) put_table(stream, &part);
        if (part.kind == PART_LISTING) put_markdown_code_block(stream, part.body);
    } else if (*picture.text) {
        put_figure(stream, &part, language, picture.text);
    } else if (part.kind == PART_AUTHOR || part.kind == PART_NOTE) {
        put_paragraph(stream, part.kind == PART_AUTHOR ? "Author" : "Note", &part, language);
    } else if (part.kind == PART_HEADING && part.number == 1) {
        put_paragraph(stream, "Title", &part, language);
    } else if (part.kind != PART_LINK) { // this file is handed in alone
        if (part.kind == PART_HEADING) part.number--;
        put_markdown_part(stream, &part, language, folder);
    }
}

void document_write_for_pandoc(const Document *document, const char *folder, FILE *stream) {
    FOR_EACH (part, &document->parts) {
        put_part(stream, *part, document->language, folder);
        fputc('\n', stream);
    }
}
