#include "core/results_read.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "core/csv.h"
#include "core/encoding.h"
#include "core/files.h"
#include "core/number_read.h"
#include "core/row_check.h"

enum { ABSENT = -1 };

// A file is a series of tables, since files can be joined. Each has its own header and its own way with numbers.
typedef struct {
    Csv csv;
    char delimiter;    // 0 before the first header
    int *places;       // for each of `columns`, its cell in this table, or ABSENT
    size_t width;      // the number of cells in the header
    Set marks;         // the decimal marks that this table has been seen to use
    size_t stray_line; // the first line since the last row that was neither row nor header, or 0
} Reader;

static int column_named(const char *name) {
    for (size_t i = 0; i < column_count; i++)
        if (strcasecmp(columns[i].name, name) == 0) return (int)i;
    return ABSENT;
}

static const char *cell_of(const Reader *reader, size_t column) {
    return reader->places[column] == ABSENT ? "" : csv_cell(&reader->csv, (size_t)reader->places[column]);
}

static bool fail_at(const Reader *reader, size_t column, const char *complaint, Error *error) {
    const char *cell = cell_of(reader, column);
    size_t shown = strnlen(cell, 40);
    while (continues_character(cell[shown])) shown--;
    return fail(error, EXIT_USAGE, "%s, line %zu, column %d (%s), '%.*s': %s", reader->csv.name, reader->csv.start.line,
                reader->places[column] + 1, columns[column].name, (int)shown, cell, tr(error->language, complaint));
}

// A header is a line on which some delimiter parts several of our column names. That makes `sep=;` just a title.
static char header_delimiter(Csv *csv) {
    enum { ENOUGH_NAMES = 5 };
    if (!csv_line_has(csv, "variant") && !csv_line_has(csv, "median_ms")) return 0;
    Error ignored = {0};
    for (const char *delimiter = ",;\t|"; *delimiter && csv_split(csv, *delimiter, true, &ignored); delimiter++) {
        size_t known = 0;
        for (size_t i = 0; i < csv->cells.count; i++) known += column_named(csv_cell(csv, i)) != ABSENT;
        if (known >= ENOUGH_NAMES && !csv->open_quote) return *delimiter;
    }
    return 0;
}

static bool read_header(Reader *reader, char delimiter, Error *error) {
    *reader = (Reader){reader->csv, delimiter, reader->places, .width = reader->csv.cells.count};
    for (size_t i = 0; i < column_count; i++) reader->places[i] = ABSENT;
    for (size_t i = 0; i < reader->width; i++) {
        const int column = column_named(csv_cell(&reader->csv, i));
        if (column == ABSENT) continue;
        const bool repeated = reader->places[column] != ABSENT;
        reader->places[column] = (int)i;
        if (repeated) return fail_at(reader, (size_t)column, TR("two columns have this name: rename one"), error);
    }
    return true;
}

// This comes before any other complaint, since a newer format may have other columns. A row with no status is
// refused later: it may hold a spreadsheet's totals.
static bool check_format(const Reader *reader, Error *error) {
    const size_t column = (size_t)column_named("format"), status = (size_t)column_named("status");
    double format = 0;
    if (reader->places[status] != ABSENT && !*cell_of(reader, status)) return true;
    if (number_read(cell_of(reader, column), reader->marks, true, &format) != NUMBER_OK || format <= RESULTS_FORMAT)
        return true;
    return fail_at(reader, column, TR("the file is of a newer format: update gemmlab"), error);
}

// Without these, different points or different machines would be taken for the same.
static bool check_columns(const Reader *reader, Error *error) {
    static const char *const needed[] = {"op",     "type",      "variant", "m",     "n",
                                         "k",      "block",     "threads", "cache", "memory",
                                         "status", "median_ms", "device",  "host",  "kind"};
    for (size_t i = 0; i < COUNT(needed); i++)
        if (reader->places[column_named(needed[i])] == ABSENT)
            return fail(error, EXIT_USAGE, "%s, line %zu: the header above has no column '%s': restore it",
                        reader->csv.name, reader->csv.start.line, needed[i]);
    return true;
}

// Excel may drop a row's last cells if they are empty, but it keeps `format` and the line ending.
static bool check_width(const Reader *reader, Error *error) {
    const Csv *csv = &reader->csv;
    const bool short_row = csv->cells.count < reader->width;
    if (csv->open_quote || (short_row && (!csv->ended || !*cell_of(reader, (size_t)column_named("format")))))
        return fail(error, EXIT_USAGE,
                    "%s, line %zu, column %zu: the row is cut short; delete it, or finish the run with --resume",
                    csv->name, csv->start.line, csv->cells.count);
    for (size_t i = reader->width; i < csv->cells.count; i++)
        if (*csv_cell(csv, i))
            return fail(error, EXIT_USAGE,
                        "%s, line %zu, column %zu: the row is wider than its header; quote any cell that holds '%c'",
                        csv->name, csv->start.line, i + 1, reader->delimiter);
    return true;
}

static bool read_word(const Reader *reader, size_t index, Row *row, Error *error) {
    const int value = word_find(columns[index].words, cell_of(reader, index));
    row_put_word(row, &columns[index], value);
    if (value >= 0) return true;
    error_set(error, EXIT_USAGE, "expected one of %s; if a newer gemmlab wrote the file, update this one",
              words_join(columns[index].words, ~0u, ", ").text);
    return fail_at(reader, index, error->message, error);
}

static bool read_number(const Reader *reader, size_t index, Row *row, Error *error) {
    const bool integer = columns[index].type == COLUMN_INTEGER;
    double value = 0;
    const NumberResult result = number_read(cell_of(reader, index), reader->marks, integer, &value);
    row_put_number(row, &columns[index], value);
    if (result == NUMBER_OK) return true;
    if (result == NUMBER_AMBIGUOUS)
        return fail_at(reader, index, TR("this could be a fraction or thousands: save it without grouping"), error);
    return fail_at(reader, index,
                   integer ? TR("expected a whole number: restore it from the original file")
                           : TR("expected a number; if a spreadsheet made a date of it, import the original file "
                                "with a point as the decimal mark"),
                   error);
}

static bool read_cell(const Reader *reader, size_t index, Row *row, Error *error) {
    const char *cell = cell_of(reader, index);
    if (!*cell) return true;
    if (columns[index].type == COLUMN_WORD) return read_word(reader, index, row, error);
    if (columns[index].type != COLUMN_TEXT) return read_number(reader, index, row, error);
    const bool guarded = cell[0] == '\'' && cell[1] && strchr("=+-@'", cell[1]);
    row_put_text(row, &columns[index], cell + guarded);
    return true;
}

static bool read_row(Reader *reader, RowSet *set, Error *error) {
    for (size_t i = 0; i < column_count; i++)
        if (columns[i].type == COLUMN_REAL) reader->marks |= number_marks(cell_of(reader, i));
    Row row = row_empty();
    for (size_t i = 0; i < column_count; i++)
        if (!read_cell(reader, i, &row, error)) return false;
    const RowFault fault = row_check(&row);
    if (fault.column) return fail_at(reader, (size_t)column_named(fault.column), fault.complaint, error);

    // Blocks and probes are compared as text, so each gets its one spelling.
    Block block = {0};
    if (*row.block && !block_parse(row.block, &block))
        return fail_at(reader, (size_t)column_named("block"), TR("expected a block such as 16x16"), error);
    const ShortText spelling = block_text(block);
    row.block = spelling.text;
    for (char *at = (char *)row.variant; row.kind == KIND_CEILING && *at; at++) *at = (char)tolower((unsigned char)*at);
    row_set_add(set, &row);
    return true;
}

static bool check_no_stray(const Reader *reader, Error *error) {
    return !reader->stray_line ||
           fail(error, EXIT_USAGE, "%s, line %zu: this is not a whole row; delete it, or move it above the header",
                reader->csv.name, reader->stray_line);
}

static bool read_record(Reader *reader, bool *first_row, RowSet *set, Error *error) {
    enum { TITLE_CELLS = 3 };
    Csv *csv = &reader->csv;
    const char delimiter = header_delimiter(csv);
    *first_row = *first_row || delimiter;
    if (delimiter) return read_header(reader, delimiter, error);
    if (!reader->delimiter) return csv_split(csv, ',', false, error);
    if (!csv_split(csv, reader->delimiter, true, error)) return false;

    size_t filled = 0;
    for (size_t i = 0; i < csv->cells.count; i++) filled += csv_cell(csv, i)[strspn(csv_cell(csv, i), ",;\x1a")] != 0;
    if (filled <= TITLE_CELLS && !csv->open_quote) { // it may be the title of a table still to come
        if (filled && !reader->stray_line) reader->stray_line = csv->start.line;
        return true;
    }
    const bool ok = check_no_stray(reader, error) && check_format(reader, error) &&
                    (!*first_row || check_columns(reader, error)) && check_width(reader, error);
    *first_row = false;
    return ok && read_row(reader, set, error);
}

static bool check_size(const char *name, size_t size, Error *error) {
    return size <= RESULTS_FILE_LIMIT ||
           fail(error, EXIT_USAGE, "%s is over the limit of %d MiB a file: split it", name, RESULTS_FILE_LIMIT >> 20);
}

bool results_read(const char *name, const char *bytes, size_t size, RowSet *set, Error *error) {
    const size_t before = set->rows.count;
    Reader reader = {.places = allocate(column_count, sizeof *reader.places)};
    bool ok = check_size(name, size, error) && csv_open(&reader.csv, name, size ? bytes : "", size, error);
    for (bool first_row = false; ok && csv_advance(&reader.csv);) ok = read_record(&reader, &first_row, set, error);
    if (ok && !reader.delimiter)
        ok = fail(error, EXIT_USAGE, "%s has no header such as op,type,variant: give a file that `gemmlab run` wrote",
                  name);
    ok = ok && check_no_stray(&reader, error);
    if (!ok) set->rows.count = before;
    csv_close(&reader.csv);
    free(reader.places);
    return ok;
}

bool results_read_file(const char *path, RowSet *set, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !check_size(path, (size_t)status.st_size, error)) return false;
    char *bytes = NULL;
    size_t size = 0;
    const bool ok =
        read_file(path, RESULTS_FILE_LIMIT, &bytes, &size)
            ? results_read(path, bytes, size, set, error)
            : fail(error, EXIT_USAGE, "cannot read %s (%s): check its name and permissions", path, strerror(errno));
    free(bytes);
    return ok;
}
