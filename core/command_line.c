#include "core/command_line.h"

#include <stdbool.h>
#include <string.h>

void command_add(CommandLine *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    APPEND(command, new_string_from(format, arguments));
    va_end(arguments);
    APPEND(command, NULL);
    command->count--;
}

void command_add_all(CommandLine *command, const char *const *words) {
    for (; words && *words; words++) command_add(command, "%s", *words);
}

void command_print(const CommandLine *command) {
    for (size_t i = 0; i < command->count; i++) {
        char *word = shell_word(command->items[i]);
        printf("%s%c", word, i + 1 < command->count ? ' ' : '\n');
        free(word);
    }
}

char *shell_word(const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    if (*word && !word[strspn(word, plain)]) return new_string("%s", word);
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    fputc('\'', out);
    for (; *word; word++) {
        if (*word == '\'') fputs("'\\'", out);
        fputc(*word, out);
    }
    fputc('\'', out);
    return text_close(&buffer);
}

char *shell_next_word(char **text) {
    char *word = *text + strspn(*text, " "), *from = word, *to = word;
    if (!*word) return NULL;
    for (bool quoted = false; *from && (quoted || *from != ' '); from++) {
        if (*from == '\'')
            quoted = !quoted;
        else
            *to++ = *(!quoted && *from == '\\' && from[1] ? ++from : from);
    }
    *text = from + (*from != '\0');
    *to = '\0';
    return word;
}
