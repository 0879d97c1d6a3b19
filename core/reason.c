#include "core/reason.h"

#include <string.h>
#include <strings.h>

#include "core/list.h"

static const struct {
    const char *code;
    Status status;
    const char *phrase;
} reasons[REASON_COUNT] = {
    [REASON_NONE] = {"", STATUS_OK, ""},
    [REASON_OUT_OF_BOUNDS] = {"out-of-bounds", STATUS_WRONG, TR("it wrote outside its buffers")},
    [REASON_MODIFIED_INPUT] = {"modified-input", STATUS_WRONG, TR("it changed an input")},
    [REASON_UNWRITTEN] = {"unwritten", STATUS_WRONG, TR("part of the output was never written")},
    [REASON_NOT_FINITE] = {"not-finite", STATUS_WRONG, TR("the output holds NaN or infinity")},
    [REASON_LOW_PRECISION] = {"low-precision", STATUS_WRONG, TR("the error is too large for the type")},
    [REASON_MISMATCH] = {"mismatch", STATUS_WRONG, TR("the result differs from the reference")},
    [REASON_FAULT] = {"fault", STATUS_CRASHED, TR("it crashed or could not be launched")},
    [REASON_TIMEOUT] = {"timeout", STATUS_TIMEOUT, TR("a launch ran past --timeout")},
    [REASON_MAX_TIME] = {"max-time", STATUS_SKIPPED, TR("a launch was predicted to overrun --max-time")},
    [REASON_HOST_MEMORY] = {"host-memory", STATUS_SKIPPED, TR("it does not fit in the host's memory")},
    [REASON_GPU_MEMORY] = {"gpu-memory", STATUS_SKIPPED, TR("it does not fit in the GPU's memory")},
    [REASON_BLOCK_LIMIT] = {"block-limit", STATUS_SKIPPED, TR("the block is larger than the GPU allows")},
    [REASON_UNSUPPORTED] = {"unsupported", STATUS_SKIPPED, TR("the variant cannot run this point here")},
    [REASON_HOST_FALLBACK] = {"host-fallback", STATUS_SKIPPED, TR("it would have run on the host, not the GPU")},
};

static const char *const flag_codes[FLAG_COUNT] = {"noisy",      "single",        "profiled", "throttled",
                                                   "shared-gpu", "above-ceiling", "desktop",  "hybrid-cpu"};

const char *reason_code(Reason reason) { return reasons[reason].code; }

Status reason_status(Reason reason) { return reasons[reason].status; }

const char *reason_explain(Language language, const char *code) {
    for (int reason = 0; reason < REASON_COUNT; reason++)
        if (strcasecmp(reasons[reason].code, code) == 0) return tr(language, reasons[reason].phrase);
    return code;
}

String flags_join(Set flags) {
    String list = {""};
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        if (flags & SET(flag)) string_join(&list, " ", flag_codes[flag]);
    return list;
}

Set flags_parse(const char *cell) {
    Set flags = 0;
    while (*cell) {
        const size_t length = strcspn(cell, " ");
        for (int flag = 0; flag < FLAG_COUNT; flag++)
            if (strlen(flag_codes[flag]) == length && strncasecmp(cell, flag_codes[flag], length) == 0)
                flags |= SET(flag);
        cell += length + (cell[length] != '\0');
    }
    return flags;
}
