#include "report/model/timing.h"

#include <math.h>

Comparison timing_compare(Timing a, Timing b) {
    return a.high < b.low ? TIME_FASTER : a.low > b.high ? TIME_SLOWER : TIME_SAME;
}

int timing_ratio_digits(Timing a, Timing b) {
    const double uncertainty = ((a.high - a.low) / a.ms + (b.high - b.low) / b.ms) / 2;
    return uncertainty > 0.025 ? 2 : 3;
}

ShortText ratio_text(Language language, Timing own, Timing other) {
    const double ratio = other.ms / own.ms;
    if (isnan(ratio)) return (ShortText){""};
    return short_text("%s×", digits_text(language, ratio, ratio < 1 ? 2 : timing_ratio_digits(own, other)).text);
}

ShortText speedup_text(Language language, Timing own, Timing other) {
    const bool tie = !isnan(own.ms / other.ms) && timing_compare(own, other) == TIME_SAME;
    return tie ? short_text("%s", tr(language, "tie")) : ratio_text(language, own, other);
}

String speed_phrase(Language language, Timing own, Timing other) {
    const double ratio = other.ms / own.ms, factor = fmax(ratio, 1 / ratio);
    if (timing_compare(own, other) == TIME_SAME || factor < 1.005) return stringf("%s", tr(language, "as fast as"));
    if (factor < 1.2)
        return stringf(ratio > 1 ? tr(language, "%.0f%% faster than") : tr(language, "%.0f%% slower than"),
                       100 * (factor - 1));
    return stringf(ratio > 1 ? tr(language, "%s as fast as") : tr(language, "%s slower than"),
                   ratio_in_words(language, factor, timing_ratio_digits(own, other)).text);
}
