// Command lines: built a word at a time, and quoted as a POSIX shell reads them, to be pasted or read back.
#pragma once

#include "core/list.h"

// Words, with a NULL after the last. Start it as {0}, and free it with lines_free.
typedef Lines CommandLine;

// Adds one word, whatever it holds.
__attribute__((format(printf, 2, 3))) void command_add(CommandLine *command, const char *format, ...);

// Adds the words up to a NULL. `words` may itself be NULL.
void command_add_all(CommandLine *command, const char *const *words);

static inline const char *const *command_words(const CommandLine *command) {
    return (const char *const *)command->items;
}

// Prints it on stdout, quoted so that a shell would run the same.
void command_print(const CommandLine *command);

// The word, in quotes if it needs them. The caller frees it.
char *shell_word(const char *word);

// Cuts the next word off `text`, in place, and removes the quotes that shell_word adds. Returns NULL after the last.
char *shell_next_word(char **text);
