#include "bench/lab/board.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "core/clock.h"
#include "report/output/table.h"

static const char *const state_names[NODE_STATE_COUNT] = {
    [NODE_WAITING] = TR("waiting"), [NODE_BUSY] = TR("busy"),       [NODE_RUNNING] = TR("running"),
    [NODE_DONE] = TR("done"),       [NODE_DOWN] = TR("down"),       [NODE_HUNG] = TR("hung"),
    [NODE_FAILED] = TR("failed"),   [NODE_STOPPED] = TR("stopped"), [NODE_PARTIAL] = TR("partial"),
};

static String rows_text(const Node *node) {
    return node->rows ? stringf("%zu/%zu", node->rows, node->planned) : stringf("0");
}

static void print_state(const Node *node, Language language) {
    fprintf(stderr, "%s: %s", node->name, tr(language, state_names[node->state]));
    if (node->rows) fprintf(stderr, " [%s]", rows_text(node).text);
    fprintf(stderr, "%s%s\n", *node->cause.text ? ": " : "", node->cause.text);
}

Board board_new(const Lab *lab) {
    Board board = {progress_new(lab->language), allocate(lab->nodes.count, sizeof *board.shown)};
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_row <= lab->nodes.count)
        board.pace.terminal = false;
    return board;
}

static void erase(Board *board) {
    if (board->drawn) fprintf(stderr, "\033[%zuA\r\033[J", board->drawn);
    board->drawn = 0;
}

static void redraw(Board *board, const Lab *lab) {
    erase(board);
    fputs("\033[?7l", stderr); // a line that wrapped could not be rewritten
    for (; board->drawn < lab->nodes.count; board->drawn++) print_state(&lab->nodes.items[board->drawn], lab->language);
    fputs("\033[?7h", stderr);
}

void board_update(Board *board, const Lab *lab) {
    const bool due = progress_due(&board->pace);
    if (due) board->pace.last_shown = clock_seconds();
    if (due && board->pace.terminal) redraw(board, lab);
    for (size_t i = 0; i < lab->nodes.count && !board->pace.terminal; i++) {
        const Node *node = &lab->nodes.items[i];
        Node *shown = &board->shown[i];
        if (shown->name && shown->state == node->state && (!due || shown->rows == node->rows)) continue;
        print_state(node, lab->language);
        *shown = *node;
    }
}

void board_close(Board *board) {
    erase(board);
    free(board->shown);
}

void board_print_closing(const Lab *lab) {
    const Language language = lab->language;
    Table table = {0};
    TABLE_COLUMNS(&table, ALIGN_LEFT, language, TR("machine"), TR("state"));
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "rows"));
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "cause"));
    FOR_EACH (node, &lab->nodes) {
        String cause = {0};
        if (node->faults) cause = trf(language, "Wrong, crashed or timed out: %zu.", node->faults);
        if (node->timeouts)
            string_join(&cause, " ",
                        trf(language,
                            "To measure a timed-out point again, delete its row from %s.csv and repeat "
                            "the command; a longer --timeout needs another --results.",
                            node->name)
                            .text);
        table_text(&table, node->name);
        table_text(&table, tr(language, state_names[node->state]));
        table_text(&table, rows_text(node).text);
        table_cell(&table, "%s%s%s", cause.text, *cause.text && *node->cause.text ? " " : "", node->cause.text);
    }
    table_print(&table, stdout);
    table_free(&table);
}
