#include "bench/lab/lab_open.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "bench/lab/tool.h"
#include "core/process.h"
#include "report/model/sources.h"

enum { NODE_LIMIT = 256, NAME_LIMIT = 200 };

static bool made_of(const char *text, const char *punctuation) {
    for (; *text; text++)
        if (!isalnum((unsigned char)*text) && !strchr(punctuation, *text)) return false;
    return true;
}

// ClusterShell hands a group's name to a shell, and a machine's name becomes a file's and an argument of ssh.
static bool is_node_set(const char *text) { return *text && *text != '-' && made_of(text, "-_.@[],:/*!&^"); }

static bool is_node_name(const char *text) {
    return isalnum((unsigned char)*text) && made_of(text, "-_.@") && strlen(text) <= NAME_LIMIT;
}

static bool refuse_nodes(const char *text, Error *error) {
    return fail(error, EXIT_USAGE, "'%s' does not name machines: write names such as lab01,lab02 or 'lab[01-20]'",
                text);
}

static bool check_programs(const Engine *engine, Error *error) {
    for (const char *const *program = engine->programs; *program; program++)
        if (!program_exists(*program))
            return fail(error, EXIT_MISSING, "%s was not found: %s", *program, tr(error->language, engine->advice));
    return true;
}

static bool add_nodes(Lab *lab, char *names, Error *error) {
    for (char *name; (name = strsep(&names, " "));) {
        if (!*name || lab_find(lab, name)) continue;
        if (!is_node_name(name)) return refuse_nodes(name, error);
        if (lab->nodes.count == NODE_LIMIT)
            return fail(error, EXIT_USAGE, "a lab takes at most %d machines at once: run it in parts, into one folder",
                        NODE_LIMIT);
        APPEND(&lab->nodes, node_new(lab->folder, name));
    }
    return true;
}

static bool expand_nodes(Lab *lab, Error *error) {
    const char *nodes = lab->settings->nodes;
    CommandLine command = {0};
    command_add_all(&command, lab->settings->engine->expander);
    command_add(&command, "%s", nodes);
    Lines lines = {0};
    bool ok = tool_run(&command, NULL, (Watcher){0}, &lines, error) ||
              fail(error, EXIT_USAGE, "cannot list the machines of '%s' (%s): write them as in 'lab[01-20]'", nodes,
                   error->message);
    for (size_t i = 0; ok && i < lines.count; i++) ok = add_nodes(lab, lines.items[i], error);
    lines_free(&lines);
    lines_free(&command);
    return ok && (lab->nodes.count || refuse_nodes(nodes, error));
}

// The report is of the whole folder, so the files of machines that were not named count too.
static bool check_sweeps(const Lab *lab, Error *error) {
    Lines files = sources_in_folder(lab->folder);
    bool ok = true;
    for (size_t i = 0; ok && i < files.count; i++) {
        Node file = {.results = files.items[i]};
        node_tally(&file, lab->language);
        if (file.sweep && strcmp(file.sweep, lab->settings->sweep_text) != 0)
            ok = fail(error, EXIT_USAGE, "%s holds a different sweep (%s): repeat its options, or change --results",
                      file.results, file.sweep);
        free(file.sweep);
    }
    lines_free(&files);
    return ok;
}

static bool find_paths(Lab *lab, Error *error) {
    const char *folder = lab->settings->folder;
    char *here = getcwd(NULL, 0);
    lab->self = realpath("/proc/self/exe", NULL);
    if (*folder == '/')
        lab->folder = new_string("%s", folder);
    else if (here)
        lab->folder = new_string("%s/%s", here, folder);
    free(here);
    return (lab->self && lab->folder) ||
           fail(error, EXIT_INTERNAL, "this program or the current folder has been removed: start again from another");
}

bool lab_open(Lab *lab, const LabSettings *settings, Error *error) {
    *lab = (Lab){settings, error->language};
    const bool ok = (is_node_set(settings->nodes) || refuse_nodes(settings->nodes, error)) &&
                    check_programs(settings->engine, error) && find_paths(lab, error) && expand_nodes(lab, error) &&
                    check_sweeps(lab, error);
    for (size_t i = 0; ok && i < lab->nodes.count; i++) node_recall(&lab->nodes.items[i], lab->language);
    return ok;
}
