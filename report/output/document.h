// A document as a list of parts, which html.c, markdown.c and docx.c each write in their own way. All its text is
// plain, but for CODE_MARK: whatever a host or a kernel is called, the writers escape it.
#pragma once

#include "report/model/wording.h"
#include "report/output/table.h"

typedef enum {
    PART_HEADING,
    PART_AUTHOR,
    PART_PARAGRAPH,
    PART_NOTE, // a paragraph in smaller type
    PART_ITEM,
    PART_NUMBERED_ITEM,
    PART_LINK,
    PART_LISTING,
    PART_TABLE,
    PART_FIGURE
} PartKind;

// The files of a chart are charts/NAME.gp, NAME.dat, and the pictures that gnuplot makes from them.
typedef struct {
    char *name, *script, *data;
} Figure;

typedef struct {
    PartKind kind;
    char *text;    // for a table, figure or listing, its caption
    size_t number; // of those and of a numbered item; or a heading's level, where 1 is the title
    char *body;    // a listing's source, or a link's target
    Table table;
    Figure figure;
} Part;

// Start it as {.language = language}.
typedef struct {
    Language language;
    LIST(Part) parts;
    LIST(Figure) unshown; // charts that are filed, and are on no page
    size_t tables, figures, listings;
} Document;

void document_heading(Document *document, int level, const char *text);

// Adds a part that is only text.
void document_text(Document *document, PartKind kind, const char *text);

void document_link(Document *document, const char *text, const char *target);
void document_listing(Document *document, const char *caption, const char *source);

// The rest take over what they are given, and drop it if it is empty.

// Joins sentences into a paragraph or note, which becomes the part at `index`.
void document_insert_sentences(Document *document, size_t index, PartKind kind, Lines sentences);
void document_sentences(Document *document, Lines sentences);

void document_list(Document *document, Lines lines);
void document_numbered_list(Document *document, Lines lines);
void document_table(Document *document, const char *caption, Table table);

// With a NULL caption the chart is only filed. One whose name is taken is dropped.
void document_figure(Document *document, const char *caption, Figure figure);

void document_free(Document *document);

// `folder` is where charts/ lies. A figure that gnuplot has not drawn there is shown as its caption alone, to which
// the first of these adds why.
void document_explain_undrawn(Document *document, const char *folder);
void document_write_html(const Document *document, const char *folder, FILE *stream);
void document_write_markdown(const Document *document, const char *folder, FILE *stream);
void document_write_for_pandoc(const Document *document, const char *folder, FILE *stream);

// What those writers share. Markup is HTML or XML.
void put_markup_text(FILE *stream, const char *text);
void put_markdown_text(FILE *stream, const char *text);
void put_markdown_code_block(FILE *stream, const char *source);
void put_markdown_part(FILE *stream, const Part *part, Language language, const char *folder);

// A caption starts with its kind, its number and a separator, as in "Table 2. ".
const char *caption_kind(const Part *part, Language language);
const char *caption_separator(Language language);
String caption_label(const Part *part, Language language);

// The path from `folder` of a figure's picture in the first of two formats that exists, or "".
String figure_picture(const Figure *figure, const char *folder, const char *format, const char *fallback);
