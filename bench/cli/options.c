#include "bench/cli/options.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

#include "core/prefix.h"

static const struct {
    const char *help;
    const Words *choices;
} filters[AXIS_COUNT] = {
    [AXIS_OP] = {TR("operations"), &op_words},
    [AXIS_TYPE] = {TR("element types"), &type_words},
    [AXIS_VARIANT] = {TR("variants, such as serial,naive,cublas (see `gemmlab list`)")},
    [AXIS_SIZE] = {TR("N, MxN, MxNxK, or a range: 256:4096:x2, 100:2000:+100; gemm unless --op is given")},
    [AXIS_BLOCK] = {TR("GPU thread blocks: XxY, or X for Xx1")},
    [AXIS_THREADS] = {TR("numbers of CPU threads")},
    [AXIS_CACHE] = {TR("the GPU's L2 cache before each launch"), &cache_words},
    [AXIS_MEMORY] = {TR("host memory for transfers"), &memory_words},
};

static const Option language_option = {"lang", "en|ru", TR("the language; by default, that of the locale")};
static const Option help_option = {"help", NULL, TR("show this help")};

// A command's options are numbered: its own, those that it borrows, the filters, and the two that every command has.
static size_t named_count(const Syntax *syntax) { return syntax->option_count + syntax->borrowed_count; }
static size_t filter_count(const Syntax *syntax) { return syntax->takes_filters ? AXIS_COUNT : 0; }
static size_t option_total(const Syntax *syntax) { return named_count(syntax) + filter_count(syntax) + 2; }

static Option option_at(const Syntax *syntax, size_t index) {
    if (index < syntax->option_count) return syntax->options[index];
    if (index < named_count(syntax)) return syntax->borrowed[index - syntax->option_count];
    index -= named_count(syntax);
    if (index < filter_count(syntax))
        return (Option){axis_name((Axis)index), "LIST", filters[index].help, filters[index].choices};
    return index == filter_count(syntax) ? language_option : help_option;
}

static bool accept(const Syntax *syntax, size_t index, const char *value, Arguments *arguments, Error *error) {
    if (index < named_count(syntax)) {
        arguments->values[index] = value;
        APPEND(&arguments->given, (Given){index, value});
        return true;
    }
    index -= named_count(syntax);
    if (index < filter_count(syntax)) return filters_add(&arguments->filters, (Axis)index, value, error);
    if (index > filter_count(syntax)) arguments->help = true;
    return true; // main has read --lang already, so that errors before it are translated too
}

// getopt_long accepts any unique prefix, which a new option could make ambiguous. Only whole names are promised.
static bool spelled_in_full(const char *word, const char *name) { return strcspn(word + 2, "=") == strlen(name); }

// `--out --once` lacks a value: `--once` is not taken for the name of a file.
static bool took_next_option(Option option, const char *next_word) {
    return !option.passed_on && optarg && optarg == next_word && starts_with(optarg, "--");
}

static void add_operand(Arguments *arguments, const char *word) {
    APPEND(&arguments->operands, word);
    APPEND(&arguments->given, (Given){GIVEN_OPERAND, word});
}

enum { GOT_OPERAND = 1, GOT_OPTION = 2 };

static bool read_words(const Syntax *syntax, const struct option *table, int argc, char **argv, Arguments *arguments,
                       Error *error) {
    optind = 0; // start afresh
    for (int position = 1;; position = optind) {
        int index = 0;
        const int got = getopt_long(argc, argv, "-:h", table, &index);
        if (got == -1) break;
        const char *word = argv[position];
        if (got == GOT_OPERAND) {
            add_operand(arguments, optarg);
        } else if (got == 'h') {
            arguments->help = true;
        } else if (got == ':' ||
                   (got == GOT_OPTION && took_next_option(option_at(syntax, (size_t)index), argv[position + 1]))) {
            return fail(error, EXIT_USAGE, "%s needs a value: see `gemmlab %s --help`", word, syntax->name);
        } else if (got != GOT_OPTION || !spelled_in_full(word, table[index].name)) {
            return fail(error, EXIT_USAGE, "%s is not an option of `gemmlab %s`: see `gemmlab %s --help`", word,
                        syntax->name, syntax->name);
        } else if (!accept(syntax, (size_t)index, optarg ? optarg : "", arguments, error)) {
            return false;
        }
    }
    for (int i = optind; i < argc; i++) add_operand(arguments, argv[i]); // those after --
    return true;
}

bool arguments_parse(const Syntax *syntax, int argc, char **argv, Arguments *arguments, Error *error) {
    *arguments = (Arguments){.values = allocate(named_count(syntax), sizeof *arguments->values)};
    struct option *table = allocate(option_total(syntax) + 1, sizeof *table);
    for (size_t i = 0; i < option_total(syntax); i++) {
        const Option option = option_at(syntax, i);
        table[i] = (struct option){option.name, option.value ? required_argument : no_argument, NULL, GOT_OPTION};
    }
    const bool ok = read_words(syntax, table, argc, argv, arguments, error);
    free(table);
    if (!ok || arguments->help) return ok;
    if (!syntax->operands && arguments->operands.count)
        return fail(error, EXIT_USAGE, "unexpected '%s': lists take commas and no spaces; see `gemmlab %s --help`",
                    arguments->operands.items[0], syntax->name);
    return filters_check(&arguments->filters, error);
}

void arguments_free(Arguments *arguments) {
    free(arguments->values);
    free(arguments->given.items);
    free(arguments->operands.items);
    filters_free(&arguments->filters);
}

void syntax_print_help(const Syntax *syntax, Language language) {
    printf("%s gemmlab %s %s%s[%s]\n\n%s\n\n", tr(language, "Usage:"), syntax->name,
           syntax->operands ? syntax->operands : "", syntax->operands ? " " : "", tr(language, "options"),
           tr(language, syntax->summary));
    for (size_t i = 0; i < option_total(syntax); i++) {
        const Option option = option_at(syntax, i);
        if (!option.help) continue;
        String help = stringf("%s", tr(language, option.help));
        if (option.choices) string_join(&help, ": ", words_join(option.choices, ~0u, ", ").text);
        printf("  %-22s %s\n", stringf("--%s %s", option.name, option.value ? option.value : "").text, help.text);
    }
    printf("\n%s\n", tr(language, "Examples:"));
    for (const char *const *example = syntax->examples; *example; example++) printf("  %s\n", *example);
}

bool parse_amount(const char *option, const char *text, double *amount, Error *error) {
    char *copy = new_string("%s", text), *end = NULL, *comma = strchr(copy, ',');
    if (comma) *comma = '.';
    *amount = strtod(copy, &end);
    const bool valid = end != copy && *end == '\0' && isfinite(*amount) && *amount >= 0;
    free(copy);
    return valid || fail(error, EXIT_USAGE, "--%s takes a number such as 5 or 0.5, not '%s'", option, text);
}

bool parse_seconds(const char *option, const char *text, double *seconds, Error *error) {
    return parse_amount(option, text, seconds, error) &&
           (*seconds > 0 || fail(error, EXIT_USAGE, "--%s must be more than 0 seconds", option));
}
