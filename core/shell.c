#include "core/shell.h"

#include <stdbool.h>
#include <string.h>

#include "core/list.h"

char *shell_word(const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    if (*word && !word[strspn(word, plain)]) return new_string("%s", word);
    char *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    fputc('\'', out);
    for (; *word; word++) {
        if (*word == '\'') fputs("'\\'", out);
        fputc(*word, out);
    }
    fputc('\'', out);
    fclose(out);
    return text;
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
