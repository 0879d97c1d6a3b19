// Words as a POSIX shell reads them, for command lines that are shown to be pasted, or stored to be read back.
#pragma once

// The word, in quotes if it needs them. The caller frees it.
char *shell_word(const char *word);

// Cuts the next word off `text`, in place, and removes the quotes that shell_word adds. Returns NULL after the last.
char *shell_next_word(char **text);
