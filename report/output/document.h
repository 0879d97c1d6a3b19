// A document as a list of parts, which html.c, markdown.c and docx.c each write in their own way. All its text is
// plain: whatever a host or a kernel is called, the writers escape it.
#pragma once

#include "report/model/wording.h"
#include "report/output/table.h"

typedef enum { PART_HEADING, PART_PARAGRAPH, PART_ITEM, PART_TABLE, PART_FIGURE } PartKind;

// The files of a chart are charts/NAME.gp, NAME.dat, and the pictures that gnuplot makes from them.
typedef struct {
    char *name, *script, *data;
} Figure;

typedef struct {
    PartKind kind;
    char *text; // for a table or figure, its numbered caption
    int level;  // of a heading: 1 is the title
    bool prose; // the text is our own, and `backquotes` in it mark code
    Table table;
    Figure figure;
} Part;

// Start it as {.language = language}.
typedef struct {
    Language language;
    LIST(Part) parts;
    size_t tables, figures;
} Document;

void document_heading(Document *document, int level, const char *text);
void document_paragraph(Document *document, const char *text);

// Adds report/sections/text/LANGUAGE/NAME.md, which holds paragraphs and "- " items.
void document_prose(Document *document, const char *name);

// These three take over what they are given. A table with no rows is dropped.
void document_list(Document *document, Lines lines);
void document_table(Document *document, const char *caption, Table table);
void document_figure(Document *document, const char *caption, Figure figure);

void document_free(Document *document);

// `folder` is where charts/ lies. A figure that gnuplot has not drawn there is shown as its caption alone, to which
// the first of these adds why.
void document_explain_undrawn(Document *document, const char *folder);
void document_write_html(const Document *document, const char *folder, FILE *stream);
void document_write_markdown(const Document *document, const char *folder, FILE *stream);
void document_write_for_pandoc(const Document *document, const char *folder, FILE *stream);

// What those writers share. Markup is HTML or XML.
void put_markup_text(FILE *stream, const char *text, bool prose);
void put_markdown_text(FILE *stream, const char *text, bool prose);
void put_markdown_part(FILE *stream, const Part *part, const char *folder);

// The path from `folder` of a figure's picture in the first of two formats that exists, or "".
String figure_picture(const Figure *figure, const char *folder, const char *format, const char *fallback);
