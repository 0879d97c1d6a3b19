#include "bench/lab/ssh.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/lab/bundle.h"
#include "bench/lab/remote.h"
#include "bench/lab/tail.h"
#include "core/prefix.h"
#include "core/process.h"

typedef struct {
    const Node *only; // or NULL for all that have no rows
    pid_t clush;      // 0 unless it is running
    Tail output;
    String complaint; // the last thing that clush said for itself
} ClushCall;

typedef LIST(ClushCall) ClushCalls;

typedef struct {
    ClushCalls calls;
    Remote *remotes; // one for each node
} Room;

// Whether a node is on a call is settled when the calls are planned, before any row arrives.
static ClushCalls plan_calls(const Lab *lab) {
    ClushCalls calls = {0};
    bool shared = false;
    FOR_EACH (node, &lab->nodes) {
        if (!node_is_active(node) || (node->rows == 0 && shared)) continue;
        APPEND(&calls, (ClushCall){.only = node->rows ? node : NULL});
        shared = shared || node->rows == 0;
    }
    return calls;
}

static bool serves(const ClushCalls *calls, const ClushCall *call, const Node *node) {
    for (size_t i = 0; i < calls->count; i++)
        if (calls->items[i].only == node) return call == &calls->items[i];
    return !call->only && node_is_active(node);
}

static CommandLine clush_command(const Lab *lab, const ClushCalls *calls, const ClushCall *call) {
    size_t count = 0;
    TextBuffer buffer;
    FILE *stream = text_open(&buffer);
    FOR_EACH (node, &lab->nodes)
        if (serves(calls, call, node)) fprintf(stream, "%s%s", count++ ? "," : "", node->name);
    char *names = text_close(&buffer);

    CommandLine command = {0};
    command_add_all(&command, (const char *const[]){"clush", "-w", names, "--color=never", NULL});
    command_add(&command, "--fanout=%zu", count);
    command_add(&command, "--option=command_timeout=0"); // clush takes `-u 0` for no option, and keeps clush.conf's
    command_add(&command, "%s", bundle_script);
    free(names);
    return command;
}

static bool place_call(const Lab *lab, const ClushCalls *calls, ClushCall *call, Error *error) {
    static const char *const settings[] = {"PYTHONUNBUFFERED=1", "PYTHONIOENCODING=utf-8", NULL};
    CommandLine command = clush_command(lab, calls, call);
    int bundle = -1;
    pid_t clush = 0;
    const bool ok = bundle_pack(lab, call->only, &bundle, error) && tail_create(&call->output, error) &&
                    process_start(&(Command){command_words(&command), settings, .output = call->output.descriptor,
                                             .errors = call->output.descriptor, .input = bundle, .detached = true},
                                  &clush, error);
    if (ok) call->clush = clush;
    if (bundle >= 0) close(bundle);
    lines_free(&command);
    return ok;
}

static bool start(Lab *lab, Error *error) {
    Room *room = lab->engine_state = allocate(1, sizeof *room);
    room->remotes = allocate(lab->nodes.count, sizeof *room->remotes);
    for (size_t i = 0; i < lab->nodes.count; i++) remote_open(&room->remotes[i], &lab->nodes.items[i], lab->language);
    room->calls = plan_calls(lab);
    FOR_EACH (call, &room->calls)
        if (!place_call(lab, &room->calls, call, error)) return false;
    return true;
}

// The machine whose label, such as "lab01: ", begins the line. `line` is moved past it.
static Remote *take_label(const Lab *lab, const Room *room, char **line) {
    const size_t length = strcspn(*line, ":");
    const Node *node = lab_find(lab, stringf("%.*s", (int)length, *line).text);
    if (!node || !starts_with(*line + length, ": ")) return NULL;
    *line += length + 2;
    return &room->remotes[node - lab->nodes.items];
}

// The script never fails, so "clush: lab01: exited with exit code 255" means that ssh did.
static bool hear(const Lab *lab, const Room *room, ClushCall *call, char *line, Error *error) {
    char *const from_clush = after_prefix(line, "clush: ");
    char *rest = from_clush ? from_clush : line;
    Remote *remote = take_label(lab, room, &rest);
    if (remote && !from_clush) return remote_hear(remote, rest, error);
    if (remote)
        remote_lose(remote, rest, lab->language);
    else
        call->complaint = stringf("%s", line);
    return true;
}

// With its ssh gone, an agent stops its run and clears up.
static int hang_up(ClushCall *call) {
    kill(-call->clush, SIGKILL);
    const int status = process_wait(call->clush);
    call->clush = 0;
    return status;
}

static bool follow_call(const Lab *lab, const Room *room, ClushCall *call, Error *error) {
    siginfo_t ended = {0};
    if (call->clush) waitid(P_PID, (id_t)call->clush, &ended, WEXITED | WNOHANG | WNOWAIT);
    for (char *line; (line = tail_line(&call->output));)
        if (!hear(lab, room, call, line, error)) return false;
    if (!ended.si_pid) return true;
    String complaint = trf(lab->language, "%s ended with %s", "clush", process_status_text(hang_up(call)).text);
    string_join(&complaint, ": ", call->complaint.text);
    for (size_t i = 0; i < lab->nodes.count; i++)
        if (serves(&room->calls, call, &lab->nodes.items[i]))
            remote_lose(&room->remotes[i], complaint.text, lab->language);
    return true;
}

static bool watch(Lab *lab, Error *error) {
    const Room *room = lab->engine_state;
    FOR_EACH (call, &room->calls)
        if (!follow_call(lab, room, call, error)) return false;
    return true;
}

static void stop(Lab *lab) {
    Room *room = lab->engine_state;
    bool writable = true;
    FOR_EACH (call, &room->calls) {
        if (call->clush) hang_up(call);
        // The rows that had arrived are kept.
        writable = writable && follow_call(lab, room, call, &(Error){.language = lab->language});
        tail_close(&call->output);
    }
    for (size_t i = 0; i < lab->nodes.count; i++) remote_close(&room->remotes[i]);
    free(room->calls.items);
    free(room->remotes);
    free(room);
}

static void print(const Lab *lab) {
    const ClushCalls calls = plan_calls(lab);
    FOR_EACH (call, &calls) {
        CommandLine command = clush_command(lab, &calls, call);
        command_print(&command);
        lines_free(&command);
    }
    if (calls.count) {
        CommandLine command = {0};
        command_add_all(
            &command, (const char *const[]){lab->settings->program ? lab->settings->program : "gemmlab", "run", NULL});
        command_add_all(&command, command_words(&lab->settings->sweep));
        fputs(tr(lab->language, "# With the files that it is sent, each machine runs: "), stdout);
        command_print(&command);
        lines_free(&command);
    }
    free(calls.items);
}

const Engine ssh_engine = {
    .programs = (const char *const[]){"clush", "nodeset", NULL},
    .advice = TR("install the package clustershell, or without root: pip install --user ClusterShell"),
    .expander = (const char *const[]){"nodeset", "--expand", NULL},
    .print = print,
    .start = start,
    .watch = watch,
    .stop = stop,
};
