#include "bench/explain/pictures.h"

enum { ROW_BYTES = BANK_COUNT * BANK_BYTES, ROWS_SHOWN = 4, WORDS_IN_SECTOR = SECTOR_BYTES / BANK_BYTES, WIDEST = 64 };

#define INDENT "     "

static bool takes_part(uint32_t lanes, unsigned lane) { return lanes >> lane & 1; }

// The lowest row from `row` up that the request touches, or UINT64_MAX.
static uint64_t next_row(const WarpRequest *request, uint64_t row) {
    uint64_t next = UINT64_MAX;
    for (unsigned lane = 0; lane < PROFILE_LANES; lane++) {
        const uint64_t own = request->addresses[lane] / ROW_BYTES;
        if (takes_part(request->lanes, lane) && own >= row && own < next) next = own;
    }
    return next;
}

static void draw_row(const WarpRequest *request, uint64_t row, bool marks_sectors, Language language) {
    uint32_t words = 0, lanes = 0;
    for (unsigned lane = 0; lane < PROFILE_LANES; lane++) {
        if (!takes_part(request->lanes, lane) || request->addresses[lane] / ROW_BYTES != row) continue;
        lanes |= 1u << lane;
        for (unsigned byte = 0; byte < request->bytes; byte++)
            words |= 1u << (request->addresses[lane] + byte) % ROW_BYTES / BANK_BYTES;
    }
    fputs(INDENT "|", stdout);
    for (unsigned word = 0; word < BANK_COUNT; word++) {
        putchar(words >> word & 1 ? '#' : '.');
        if (word == BANK_COUNT - 1 || (marks_sectors && (word + 1) % WORDS_IN_SECTOR == 0)) putchar('|');
    }
    const int first = __builtin_ctz(lanes), others = __builtin_popcount(lanes) - 1;
    printf("  +%-9llu %s\n", (unsigned long long)(row - next_row(request, 0)) * ROW_BYTES,
           (others ? trf(language, "lane %d and %d more", first, others) : trf(language, "lane %d", first)).text);
}

void draw_request(const Explanation *explanation, const Bottleneck *bottleneck) {
    const AccessProfile *access = bottleneck->access;
    const Language language = explanation->language;
    const bool is_global = access->space == SPACE_GLOBAL;
    printf("   %s\n",
           tr(language,
              is_global ? TR("One warp touches these words (#). Each box is a 32-byte sector, which moves whole.")
              : access->space == SPACE_SHARED
                  ? TR("One warp touches these words (#). Each column is a bank, which serves one row at a time.")
                  : TR("One warp touches these words (#).")));
    unsigned rows = 0;
    for (uint64_t row = next_row(&access->worst, 0); row != UINT64_MAX; row = next_row(&access->worst, row + 1))
        if (rows++ < ROWS_SHOWN) draw_row(&access->worst, row, is_global, language);
    if (rows > ROWS_SHOWN) printf(INDENT "%s\n", trf(language, "and so on: %u rows in all", rows).text);
}

static void draw_mask(uint64_t mask, int count, const char *caption) {
    fputs(INDENT "|", stdout);
    for (int i = 0; i < count; i++) putchar(mask >> i & 1 ? '#' : '.');
    printf("|  %s\n", caption);
}

// A long bar is drawn to scale. Its format takes the two counts.
static void draw_bar(Language language, int used, int all, const char *format) {
    const int width = all < WIDEST ? all : WIDEST, filled = (used * width + all - 1) / all;
    draw_mask(filled ? UINT64_MAX >> (WIDEST - filled) : 0, width, trf(language, format, used, all).text);
}

void draw_lanes(const Explanation *explanation, const Bottleneck *bottleneck) {
    const uint32_t lanes = bottleneck->access ? bottleneck->access->worst.lanes : bottleneck->line->lanes;
    draw_mask(lanes, PROFILE_LANES, tr(explanation->language, "the lanes of one warp that run this line"));
}

void draw_residency(const Explanation *explanation, const Bottleneck *bottleneck) {
    (void)bottleneck;
    const Residency on = explanation_residency(explanation);
    if (on.threads % PROFILE_LANES)
        draw_bar(explanation->language, on.threads % PROFILE_LANES, PROFILE_LANES,
                 TR("lanes in a block's last warp: %d of %d"));
    draw_bar(explanation->language, on.resident_warps, on.most_warps, TR("warps on a multiprocessor: %d of %d"));
}

void draw_grid(const Explanation *explanation, const Bottleneck *bottleneck) {
    (void)bottleneck;
    const Residency on = explanation_residency(explanation);
    const int all = explanation->gpu.card.multiprocessors;
    draw_bar(explanation->language, (int)fmin(on.blocks, all), all, TR("multiprocessors at work: %d of %d"));
    draw_bar(explanation->language, (int)fmin(on.resident_warps, ceil(on.blocks / all) * on.warps), on.most_warps,
             TR("warps on a multiprocessor: %d of %d"));
}
