#include "core/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "core/list.h"

char *encoding_to_utf8(const char *encoding, const char *bytes, size_t *size) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return NULL;
    size_t left = *size, room = 3 * left; // no byte of these encodings becomes more than three
    char *text = allocate(room + 1, 1), *in = (char *)bytes, *out = text;
    const bool valid = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (valid) {
        *size = (size_t)(out - text);
        return text;
    }
    free(text);
    return NULL;
}

const char *encoding_if_wide(const char *bytes, size_t size) {
    if (size < 2) return NULL;
    if (memcmp(bytes, "\xff\xfe", 2) == 0 || (bytes[0] && !bytes[1])) return "UTF-16LE";
    if (memcmp(bytes, "\xfe\xff", 2) == 0 || (!bytes[0] && bytes[1])) return "UTF-16BE";
    return NULL;
}
