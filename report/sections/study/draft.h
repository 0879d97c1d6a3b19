// A study while it is written: its sections leave their findings here, for the summary and the conclusions.
#pragma once

#include "report/charts/charts.h"
#include "report/sections/study/subject.h"

// In the order in which they claim the summary's few sentences.
typedef enum {
    TOPIC_FAILURE,
    TOPIC_HEADLINE,
    TOPIC_LESSON,
    TOPIC_LADDER,
    TOPIC_OBSTACLE,
    TOPIC_DEFINE,
    TOPIC_TRANSFERS,
    TOPIC_CLIFF,
    TOPIC_GROWTH,
    TOPIC_BOUND,
    TOPIC_COUNT
} Topic;

typedef struct {
    Document *document;
    Language language;
    Chapter chapter;
    const Subject *viewed;  // with the times that the user asked for
    const Subject *kernels; // with the kernels' own times, which are what blocks and loads explain
    Lines summary[TOPIC_COUNT];
    Lines conclusions;
} Draft;

// A section's tables and figures are added first, since only then is it known what its text can refer to.
typedef struct {
    size_t start, tables, figures; // the document's counts after its heading
    Lines text;                    // the sentences of its opening paragraph
} Section;

Section section_begin(const Draft *draft, int level, const char *heading);

// Puts the text under the heading, and ends the first paragraph with a pointer to the tables and figures. A section
// with nothing in it is removed.
void section_end(const Draft *draft, Section section);

// The summary's sentences, which leave the draft. One that a conclusion repeats word for word is cut from that.
Lines draft_take_summary(Draft *draft);

// Copies the last of the lines, if there are over `count`.
void lines_copy_last(Lines *to, const Lines *from, size_t count);

// Joins the sentences into one more item of a list. Frees them.
void lines_add_joined(Lines *items, Lines sentences);
