#include "report/sections/study/draft.h"

#include <string.h>

enum { SUMMARY_SENTENCES = 4 };

Section section_begin(const Draft *draft, int level, const char *heading) {
    Document *document = draft->document;
    document_heading(document, level, heading);
    return (Section){document->parts.count, document->tables, document->figures};
}

static void add_range(Lines *ranges, Language language, size_t before, size_t after, const char *one,
                      const char *several) {
    if (after > before) lines_add(ranges, language, after == before + 1 ? one : several, before + 1, after);
}

void section_end(const Draft *draft, Section section) {
    Document *document = draft->document;
    Lines ranges = {0};
    add_range(&ranges, draft->language, section.tables, document->tables, TR("Table %zu"), TR("Tables %zu–%zu"));
    add_range(&ranges, draft->language, section.figures, document->figures, TR("Figure %zu"), TR("Figures %zu–%zu"));
    Lines pointer = {0};
    if (ranges.count) sentence_add(&pointer, draft->language, TR("See %s."), listed(ranges, draft->language).text);
    Part *first = document->parts.items + section.start;
    if (!section.text.count && section.start < document->parts.count && first->kind == PART_PARAGRAPH) {
        APPEND(&section.text, first->text);
        lines_copy_last(&section.text, &pointer, 0);
        first->text = sentences_joined(section.text);
    } else {
        lines_copy_last(&section.text, &pointer, 0);
        document_insert_sentences(document, section.start, PART_PARAGRAPH, section.text);
    }
    lines_free(&pointer);
    if (document->parts.count == section.start) free(document->parts.items[--document->parts.count].text);
}

// An item that is left with no sentence is removed.
static void cut_sentence(Lines *items, const char *sentence) {
    size_t kept = 0;
    FOR_EACH (item, items) {
        char *start = strstr(*item, sentence);
        if (start) {
            const char *rest = start + strlen(sentence);
            if (*rest)
                rest++; // the space after it
            else if (start > *item)
                start--; // or the one before
            memmove(start, rest, strlen(rest) + 1);
        }
        if (**item)
            items->items[kept++] = *item;
        else
            free(*item);
    }
    items->count = kept;
}

Lines draft_take_summary(Draft *draft) {
    Lines summary = {0};
    for (Topic topic = TOPIC_FAILURE; topic < TOPIC_COUNT; topic++) {
        Lines *found = &draft->summary[topic];
        FOR_EACH (sentence, found)
            if (summary.count < SUMMARY_SENTENCES) APPEND(&summary, new_string("%s", *sentence));
        lines_free(found);
    }
    FOR_EACH (sentence, &summary) cut_sentence(&draft->conclusions, *sentence);
    return summary;
}

void lines_copy_last(Lines *to, const Lines *from, size_t count) {
    if (from->count > count) APPEND(to, new_string("%s", from->items[from->count - 1]));
}

void lines_add_joined(Lines *items, Lines sentences) {
    if (sentences.count) APPEND(items, sentences_joined(sentences));
}
