#include "bench/lab/remote.h"

#include <string.h>
#include <sys/wait.h>

#include "bench/lab/agent.h"
#include "bench/lab/bundle.h"
#include "bench/sweep/recorder.h"
#include "bench/sweep/resume.h"
#include "core/prefix.h"
#include "core/process.h"

void remote_open(Remote *remote, Node *node, Language language) {
    *remote = (Remote){node};
    if (!node_is_active(node)) return;
    Error error = {.language = language};
    RowSet rows = {0};
    if (!journal_reopen(&remote->results, node->results, &error) || !resume_read(&remote->results, &rows, &error))
        node_set(node, NODE_FAILED, error.message);
    row_set_free(&rows);
}

static bool keep_row(Remote *remote, char *row, Error *error) {
    char *end = strstr(row, AGENT_ROW_END), *host = strstr(row, "," BUNDLE_ANY_HOST ",");
    if (!end) return true; // the connection broke in the middle of it
    *end = '\0';
    char *line = host ? new_string("%.*s,%s%s", (int)(host - row), row, remote->node->name,
                                   after_prefix(host, "," BUNDLE_ANY_HOST))
                      : new_string("%s", row);
    const bool ok = recorder_append(&remote->results, line, error);
    free(line);
    return ok;
}

// tar's last line says only that it failed, and on a full disk its first may say only that a write was short.
static void note_unpacking(Remote *remote, char *line) {
    if (!starts_with(line, "tar: ") && !starts_with(line, "mktemp: ")) return;
    if (!*remote->unpacking.text || strstr(line, "No space left") || strstr(line, "uota exceeded"))
        remote->unpacking = stringf("%s", line);
}

static void finish(Remote *remote, Language language) {
    String ending = trf(language, "gemmlab did not start there (%s)", remote->last_line.text);
    if (*remote->unpacking.text)
        ending = trf(language, "it cannot unpack gemmlab (%s): give it a $TMPDIR or /tmp with free space",
                     remote->unpacking.text);
    if (remote->answered) ending = trf(language, "its run ended with %s", *remote->exit.text ? remote->exit.text : "?");
    const bool reached_end = strcmp(remote->exit.text, process_status_text(W_EXITCODE(EXIT_OK, 0)).text) == 0 ||
                             strcmp(remote->exit.text, process_status_text(W_EXITCODE(EXIT_FINDING, 0)).text) == 0;
    node_end(remote->node, reached_end ? NODE_DONE : NODE_FAILED, ending.text, language);
}

bool remote_hear(Remote *remote, char *line, Error *error) {
    Node *node = remote->node;
    if (!*line || !node_is_active(node)) return true;
    if (after_prefix(line, AGENT_ROW)) return keep_row(remote, after_prefix(line, AGENT_ROW), error);
    if (after_prefix(line, AGENT_BUSY)) {
        remote->answered = true;
        node_set(
            node, NODE_BUSY,
            trf(error->language, "others are using it (%s, over --max-load)", after_prefix(line, AGENT_BUSY)).text);
    } else if (after_prefix(line, AGENT_STARTED)) {
        remote->answered = true;
        node_set(node, NODE_RUNNING, "");
    } else if (after_prefix(line, AGENT_EXITED)) {
        remote->exit = stringf("%s", after_prefix(line, AGENT_EXITED));
    } else if (after_prefix(line, BUNDLE_END)) {
        finish(remote, error->language);
    } else {
        remote->last_line = stringf("%s", line);
        note_unpacking(remote, line);
        node_log(node, line);
    }
    return true;
}

void remote_lose(Remote *remote, const char *complaint, Language language) {
    if (!node_is_active(remote->node)) return;
    const char *said = *remote->last_line.text ? remote->last_line.text : complaint;
    node_end(remote->node, NODE_DOWN, remote->answered ? tr(language, "the connection was lost") : said, language);
}

void remote_close(Remote *remote) { journal_close(&remote->results); }
