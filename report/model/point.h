// A row made ready for comparing: parsed, named, and with the time that the view asks for.
#pragma once

#include "core/row_set.h"
#include "report/model/style.h"
#include "report/model/timing.h"
#include "report/model/view.h"

typedef struct {
    const Row *row;
    const char *key;  // row_key, except that "every core" is one thread count on all machines
    const char *name; // the variant, with its params
    const LadderStep *step;
    Problem problem;
    Block block;
    bool all_cores;
    Timing time; // NAN unless the point is ok
    Style style;
} RowPoint;

typedef LIST(RowPoint) Points;
typedef LIST(const RowPoint *) PointList;

// Whether one number gives its size, so that it lies on a scale with others.
bool problem_is_square(Problem problem);

// `strings` keeps the point's key and name. Points made with the same set can compare those as pointers.
RowPoint point_make(const Row *row, const View *view, StringSet *strings);

// By operation, type, size, place on the ladder, and block or threads. Gives 0 only for equal keys. Suits qsort.
int point_order(const void *left, const void *right);

// By variant alone.
int point_ladder_order(const RowPoint *a, const RowPoint *b);

// By block alone: from the fewest threads to the most, and then from the narrowest.
int point_block_order(const RowPoint *a, const RowPoint *b);

bool point_is_timed(const RowPoint *point);

static inline bool point_is_user_kernel(const RowPoint *point) { return !point->step->name; }

// Moves them to the front, and otherwise keeps the order.
void user_kernels_first(PointList *points);

// How many of its type's bits the variant drops from each operand. Variants compete only if they drop as few.
int point_bits_dropped(const RowPoint *point);

// A library call, such as cuBLAS or OpenBLAS, at the full precision of its type.
bool point_is_exact_library(const RowPoint *point);

// Whether it is a step of gemmlab's own ladder: no user's kernel, library or OpenACC, and as exact as its type.
bool point_is_step(const RowPoint *point);

bool point_passes(const RowPoint *point, const Filters *filters);

// Whether it has the block or the threads that its variant gets when none are asked for.
bool point_is_default(const RowPoint *point);

// Whether both have the same variant, block and threads, and so belong on one line of a chart.
bool point_same_track(const RowPoint *a, const RowPoint *b);

// The view's time, or NAN for NULL: a ratio with a missing point then comes out as NAN, and shows as an empty cell.
double point_ms(const RowPoint *point);

// The view's time; the launch alone; and with allocation and transfers, which is the same on the CPU. Each takes NULL.
Timing point_time(const RowPoint *point);
Timing point_kernel_time(const RowPoint *point);
Timing point_end_to_end_time(const RowPoint *point);
Timing point_time_in(const RowPoint *point, const View *view); // whichever of the two the view shows

// The view's time as charts show it: with no interval unless one was measured.
Timing point_measured_time(const RowPoint *point, const View *view);

// The rate in the view's time, or NAN for NULL.
double point_rate(const RowPoint *point);

String point_name(const RowPoint *point, Language language);    // tiled, or cublas-tf32 (11-bit) if it drops bits
String point_setting(const RowPoint *point, Language language); // 16x16, 8 threads, or nothing
String point_label(const RowPoint *point, Language language);   // tiled (16x16)
String point_title(const RowPoint *point, Language language);   // gemm f32 1024, tiled (16x16), and any unusual mode

// The label, without the threads if they are all that the machine has. For a sentence, the name is marked as code.
String point_brief_label(const RowPoint *point, Language language);
String point_mention(const RowPoint *point, Language language);

// The conditions under which a GPU point ran. Times from different modes are never set against each other.
typedef struct {
    Cache cache;
    Memory memory;
} Mode;

// A CPU point is in every mode.
bool point_in_mode(const RowPoint *point, Mode mode);

// Such as "cold cache, pageable memory".
String mode_text(Mode mode, Language language);

// Only the parts that are not the default.
String mode_difference(Mode mode, Language language);
