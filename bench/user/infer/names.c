#include "bench/user/infer/names.h"

#include <ctype.h>

#include "bench/user/scan/expression.h"

bool name_has(const String *name, const char *words) {
    String spaced = {""};
    for (const char *at = name->text; *at; at++) {
        const unsigned char now = *at, before = at > name->text ? at[-1] : '_', after = at[1];
        const bool starts = isupper(now) ? !isupper(before) || islower(after) : !isdigit(now) != !isdigit(before);
        append_text(spaced.text, sizeof spaced.text, "%s%c", starts ? " " : "", now == '_' ? ' ' : tolower(now));
    }
    return expression_mentions(spaced.text, words);
}

bool name_is_side(const String *name) {
    return name_has(name, ROW_WORDS " " COLUMN_WORDS " m n k inner depth dim side order");
}
