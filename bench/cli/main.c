#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "bench/cli/commands.h"
#include "bench/lab/agent.h"
#include "bench/worker/serve.h"
#include "build_facts.h"
#include "core/prefix.h"

static const CliCommand *const commands[] = {&run_command,     &check_command, &explain_command, &report_command,
                                             &compare_command, &lab_command,   &list_command,    &info_command};

static void print_commands(FILE *stream, Language language) {
    fprintf(stream, "%s gemmlab %s [%s]\n\n", tr(language, "Usage:"), tr(language, "COMMAND"), tr(language, "options"));
    for (size_t i = 0; i < COUNT(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->syntax.name, tr(language, commands[i]->syntax.summary));
    fprintf(stream, "\n%s\n", tr(language, "`gemmlab COMMAND --help` gives a command's options and examples."));
    fprintf(stream, "%s\n", tr(language, "`gemmlab --version` gives the version, and `man gemmlab` the manual."));
    fprintf(stream, "\n%s\n", tr(language, "Examples:"));
    for (size_t i = 0; i < COUNT(commands); i++) fprintf(stream, "  %s\n", commands[i]->syntax.examples[0]);
}

// How many words --lang and its value take at `argv[i]`: none if it is not there.
static int language_words(int argc, char **argv, int i) {
    if (starts_with(argv[i], "--lang=")) return 1;
    return strcmp(argv[i], "--lang") == 0 && i + 1 < argc ? 2 : 0;
}

static bool choose_language(int argc, char **argv, Error *error) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        const int words = language_words(argc, argv, i);
        if (words == 0) continue;
        const char *name = words == 1 ? argv[i] + strlen("--lang=") : argv[i + 1];
        if (strcmp(name, "en") != 0 && strcmp(name, "ru") != 0)
            return fail(error, EXIT_USAGE, "--%s has no '%s': choose from %s", "lang", name, "en, ru");
        error->language = strcmp(name, "ru") == 0 ? LANGUAGE_RU : LANGUAGE_EN;
    }
    return true;
}

static bool execute(const CliCommand *command, int argc, char **argv, ExitStatus *status, Error *error) {
    Arguments arguments;
    bool ok = arguments_parse(&command->syntax, argc, argv, &arguments, error);
    if (ok && arguments.help) syntax_print_help(&command->syntax, error->language);
    if (ok && !arguments.help) ok = command->execute(&arguments, status, error);
    arguments_free(&arguments);
    return ok;
}

static bool dispatch(int argc, char **argv, ExitStatus *status, Error *error) {
    int first = 1;
    while (first < argc && language_words(argc, argv, first)) first += language_words(argc, argv, first);
    if (first == argc) {
        print_commands(stderr, error->language);
        *status = EXIT_USAGE;
        return true;
    }
    const char *name = argv[first];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_commands(stdout, error->language);
        return true;
    }
    if (strcmp(name, "--version") == 0) {
        puts("gemmlab " BUILD_VERSION);
        return true;
    }
    String names = {""};
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (strcmp(name, commands[i]->syntax.name) == 0)
            return execute(commands[i], argc - first, argv + first, status, error);
        string_join(&names, ", ", commands[i]->syntax.name);
    }
    return fail(error, EXIT_USAGE, "'%s' is not a command: choose from %s", name, names.text);
}

// A file takes the lowest free descriptor, so with stdout closed the tables would be printed into the results.
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY); // writing to it still fails
}

// An earlier flush may have failed too, and left no cause.
static bool finish_output(Error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail(error, EXIT_INTERNAL, "cannot write stdout: redirect it to a file on a disk that has room");
}

int main(int argc, char **argv) {
    occupy_closed_streams();
    if (argc == 2 && strcmp(argv[1], WORKER_COMMAND) == 0) worker_main();
    if (argc == 3 && strcmp(argv[1], AGENT_COMMAND) == 0) return (int)agent_main(argv[2]);
    signal(SIGXFSZ, SIG_IGN); // a limit on file size is then an error that can be reported, like a full disk
    Error error = {.language = language_of_locale()};
    ExitStatus status = EXIT_OK;
    const bool ok =
        choose_language(argc, argv, &error) && dispatch(argc, argv, &status, &error) && finish_output(&error);
    return (int)(ok ? status : error_print(&error));
}
