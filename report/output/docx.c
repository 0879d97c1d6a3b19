// What pandoc turns into report.docx: Markdown, with the tables in Word's own XML. Left to itself, pandoc sets a
// table in the body's type with equal columns, and the wide ones break their numbers across lines.
#include <math.h>
#include <string.h>

#include "report/output/document.h"

// In twentieths of a point. A character is about 0.56 of the type's size wide.
enum { PAGE_WIDTH = 9300, CELL_MARGIN = 50, SMALLEST_TYPE = 120, LARGEST_TYPE = 200 };
static const double CHARACTER = 0.56;

// In characters. A heading may break between words, and so may a cell that holds a sentence.
static double column_need(const Table *table, size_t column) {
    enum { SENTENCE = 36 };
    size_t need = 1;
    char *heading = new_string("%s", table_at(table, 0, column));
    for (char *rest = heading; rest;) need = wider(need, strsep(&rest, " \n"));
    free(heading);
    for (size_t row = 1; row < table_rows(table); row++) need = wider(need, table_at(table, row, column));
    return fmin((double)need, SENTENCE) + 0.5;
}

typedef struct {
    int type;    // its size
    int *widths; // 0 for a column that is not shown
} Layout;

// The largest type in which the table fits the page, with each column's share in step with its need.
static Layout lay_out(const Table *table) {
    double needs = 0, room = PAGE_WIDTH;
    for (size_t column = 0; column < table->columns.count; column++) {
        if (!table_shows(table, column)) continue;
        needs += column_need(table, column);
        room -= 2 * CELL_MARGIN;
    }
    const Layout layout = {(int)fmax(SMALLEST_TYPE, fmin(LARGEST_TYPE, room / needs / CHARACTER)),
                           allocate(table->columns.count, sizeof(int))};
    for (size_t column = 0; column < table->columns.count; column++)
        if (table_shows(table, column))
            layout.widths[column] = 2 * CELL_MARGIN + (int)(room * column_need(table, column) / needs);
    return layout;
}

static void put_run(FILE *stream, const char *properties, const char *text) {
    fprintf(stream, "<w:r><w:rPr>%s</w:rPr><w:t>", properties);
    put_markup_text(stream, text, false);
    fputs("</w:t></w:r>", stream);
}

static void put_row(FILE *stream, const Table *table, const Layout *layout, size_t row) {
    const String font = stringf("<w:rFonts w:ascii='Arial' w:hAnsi='Arial'/><w:sz w:val='%d'/>", layout->type / 10);
    fprintf(stream, "<w:tr><w:trPr><w:cantSplit/>%s</w:trPr>", row ? "" : "<w:tblHeader/>");
    for (size_t column = 0; column < table->columns.count; column++) {
        if (!layout->widths[column]) continue;
        fprintf(stream,
                "<w:tc><w:tcPr><w:tcW w:w='%d' w:type='dxa'/>%s</w:tcPr>"
                "<w:p><w:pPr>%s<w:spacing w:before='20' w:after='20'/><w:jc w:val='%s'/></w:pPr>",
                layout->widths[column], row ? "" : "<w:shd w:val='clear' w:fill='EEEEEE'/>", row ? "" : "<w:keepNext/>",
                table->columns.items[column] == ALIGN_RIGHT ? "right" : "left");
        put_run(stream, font.text, table_at(table, row, column));
        fputs("</w:p></w:tc>", stream);
    }
    fputs("</w:tr>", stream);
}

static void put_table(FILE *stream, const Part *part) {
    static const char *const borders[] = {"top", "left", "bottom", "right", "insideH", "insideV"};
    const Table *table = &part->table;
    const Layout layout = lay_out(table);
    fputs("```{=openxml}\n<w:p><w:pPr><w:pStyle w:val='TableCaption'/></w:pPr>", stream);
    put_run(stream, "", part->text);
    fprintf(stream, "</w:p><w:tbl><w:tblPr><w:tblW w:w='%d' w:type='dxa'/><w:tblBorders>", PAGE_WIDTH);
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
    fputs("</w:tbl><w:p/>\n```\n", stream);
    free(layout.widths);
}

void document_write_for_pandoc(const Document *document, const char *folder, FILE *stream) {
    FOR_EACH (part, &document->parts) {
        const String picture =
            part->kind == PART_FIGURE ? figure_picture(&part->figure, folder, "png", "svg") : (String){""};
        if (part->kind == PART_TABLE) {
            put_table(stream, part);
        } else if (*picture.text) { // in this form pandoc keeps the caption on the picture's page
            fputs("![", stream);
            put_markdown_text(stream, part->text, false);
            fprintf(stream, "](%s)\n", picture.text);
        } else {
            put_markdown_part(stream, part, folder);
        }
        fputc('\n', stream);
    }
}
