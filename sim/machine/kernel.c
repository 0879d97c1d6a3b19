#include "sim/machine/kernel.h"

#include <string.h>

bool opcode_among(const Instruction *in, const char *words) {
    for (size_t length = 0; *words; words += length + (words[length] != '\0')) {
        length = strcspn(words, " ");
        if (strncmp(in->opcode, words, length) == 0 && (in->opcode[length] == '.' || !in->opcode[length])) return true;
    }
    return false;
}
