#include "core/csv.h"

#include <string.h>
#include <strings.h>

#include "core/encoding.h"

bool csv_open(Csv *csv, const char *name, const char *bytes, size_t size, Error *error) {
    *csv = (Csv){.name = name};
    const char *wide = encoding_if_wide(bytes, size);
    if (wide) bytes = csv->recoded = encoding_to_utf8(wide, bytes, &size);
    if (!bytes || memchr(bytes, '\0', size))
        return fail(error, EXIT_USAGE, "%s is not text: if it is a workbook, save it as CSV", name);
    csv->next = (CsvPlace){bytes, 1};
    csv->end = bytes + size;
    return true;
}

void csv_close(Csv *csv) {
    free(csv->recoded);
    free(csv->text.items);
    free(csv->cells.items);
}

// The length of `prefix` if the text starts with it, and otherwise 0.
static size_t prefix_length(const char *at, const char *end, const char *prefix) {
    const size_t length = strlen(prefix);
    return (size_t)(end - at) >= length && strncasecmp(at, prefix, length) == 0 ? length : 0;
}

bool csv_advance(Csv *csv) {
    csv->start = csv->next;
    // Each of several files that were joined may bring its own byte-order mark.
    csv->start.at += prefix_length(csv->start.at, csv->end, "\xef\xbb\xbf");
    return csv->start.at < csv->end;
}

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

bool csv_line_has(const Csv *csv, const char *word) {
    for (const char *at = csv->start.at; at < csv->end && !is_line_end(*at); at++)
        if ((*at | ' ') == *word && prefix_length(at, csv->end, word)) return true;
    return false;
}

// The encoding is judged cell by cell, since files saved on different computers may have been joined.
static void make_utf8(Csv *csv, size_t begin) {
    size_t size = csv->text.count - begin;
    char *text = encoding_to_utf8("UTF-8", csv->text.items + begin, &size);
    if (!text) text = encoding_to_utf8("CP1251", csv->text.items + begin, &size);
    for (size_t i = begin; !text && i < csv->text.count; i++)
        if (csv->text.items[i] & 0x80) csv->text.items[i] = '?';
    if (text) csv->text.count = begin;
    for (const char *at = text; at && *at; at++) {
        const size_t no_break = prefix_length(at, text + size, "\u00a0") + prefix_length(at, text + size, "\u202f");
        APPEND(&csv->text, (char)(no_break ? ' ' : *at));
        if (no_break) at += no_break - 1;
    }
    free(text);
}

static void finish_cell(Csv *csv, size_t begin) {
    bool ascii = true;
    for (size_t i = begin; i < csv->text.count; i++) ascii = ascii && !(csv->text.items[i] & 0x80);
    if (!ascii) make_utf8(csv, begin);
    while (begin < csv->text.count && csv->text.items[begin] == ' ') begin++;
    while (begin < csv->text.count && csv->text.items[csv->text.count - 1] == ' ') csv->text.count--;
    APPEND(&csv->text, '\0');
    APPEND(&csv->cells, begin);
}

// Reads up to the next delimiter or line ending outside quotes. Control characters become spaces.
static void read_cell(Csv *csv, const char *end, char delimiter, bool multiline) {
    const size_t begin = csv->text.count;
    const char *at = csv->next.at;
    while (at < end && *at == ' ') at++;
    bool quoted = at < end && *at == '"';
    for (at += quoted; at < end; at++) {
        if (is_line_end(*at) ? !(quoted && multiline) : *at == delimiter && !quoted) break;
        if (quoted && *at == '"') {
            quoted = at + 1 < end && at[1] == '"';
            if (!quoted) continue;
            at++;
        }
        csv->next.line += *at == '\n';
        APPEND(&csv->text, (char)((unsigned char)*at < ' ' ? ' ' : *at));
    }
    csv->next.at = at;
    csv->open_quote = quoted;
    finish_cell(csv, begin);
}

bool csv_split(Csv *csv, char delimiter, bool multiline, Error *error) {
    const char *end = csv->end - csv->start.at > CSV_RECORD_LIMIT ? csv->start.at + CSV_RECORD_LIMIT + 1 : csv->end;
    csv->text.count = csv->cells.count = 0;
    for (csv->next = csv->start;; csv->next.at++) {
        read_cell(csv, end, delimiter, multiline);
        if (csv->next.at == end || *csv->next.at != delimiter) break;
    }
    if (csv->next.at - csv->start.at > CSV_RECORD_LIMIT)
        return fail(error, EXIT_USAGE, "%s, line %zu: the row is over the limit of %d KiB; is a closing quote missing?",
                    csv->name, csv->start.line, CSV_RECORD_LIMIT >> 10);
    csv->ended = csv->next.at < csv->end;
    if (csv->ended) csv->next.at += prefix_length(csv->next.at, csv->end, "\r\n") ? 2 : 1;
    csv->next.line++;
    return true;
}

const char *csv_cell(const Csv *csv, size_t index) {
    return index < csv->cells.count ? csv->text.items + csv->cells.items[index] : "";
}
