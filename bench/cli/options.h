// Reads a command's options from a table, which gives its --help too.
#pragma once

#include "core/filters.h"

typedef struct {
    const char *name;     // without its dashes
    const char *value;    // what --help calls its value, or NULL for a switch
    const char *help;     // or NULL for one that is known only so that its refusal can say why
    const Words *choices; // if not NULL, --help lists them after `help`
    bool passed_on;       // its value is another program's option, and so may begin with dashes
} Option;

typedef struct {
    const char *name;
    const char *operands; // as in "FILE...", or NULL if it takes none
    const char *summary;
    const Option *options;
    size_t option_count;
    bool takes_filters;
    const char *const *examples; // ends with NULL
    const Option *borrowed;      // another command's options, which are numbered after its own
    size_t borrowed_count;
} Syntax;

#define GIVEN_OPERAND SIZE_MAX

typedef struct {
    size_t option; // its number in the syntax, or GIVEN_OPERAND
    const char *value;
} Given;

// What a command line held.
typedef struct {
    const char **values; // for each option of the syntax: its last value, "" for a switch, or NULL if absent
    LIST(Given) given;   // every use of those options, and every operand, in order
    Filters filters;
    LIST(const char *) operands;
    bool help;
} Arguments;

// `argv[0]` is the command's name. Free the arguments whether or not this succeeds.
bool arguments_parse(const Syntax *syntax, int argc, char **argv, Arguments *arguments, Error *error);

void arguments_free(Arguments *arguments);

void syntax_print_help(const Syntax *syntax, Language language);

// Reads the value of --`option` as a number that is at least 0, with a decimal point or comma.
bool parse_amount(const char *option, const char *text, double *amount, Error *error);

// The same for a time, which must be more than 0.
bool parse_seconds(const char *option, const char *text, double *seconds, Error *error);
