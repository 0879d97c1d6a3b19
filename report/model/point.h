// A row made ready for comparing: parsed, named, and with the time that the view asks for.
#pragma once

#include "core/row_set.h"
#include "report/model/style.h"
#include "report/model/view.h"
#include "report/model/wording.h"

// A time in milliseconds and the interval that it lies in.
typedef struct {
    double ms, low, high;
} Timing;

typedef enum { TIME_FASTER, TIME_SAME, TIME_SLOWER } Comparison;

// How `a` stands against `b`: the same, if their intervals overlap.
Comparison timing_compare(Timing a, Timing b);

typedef struct {
    const Row *row;
    const char *key;  // row_key, except that "every core" is one thread count on all machines
    const char *name; // the variant, with its params
    const LadderStep *step;
    Problem problem;
    Block block;
    bool all_cores;
    Timing time; // NAN unless the point is ok
} RowPoint;

typedef LIST(RowPoint) Points;
typedef LIST(const RowPoint *) PointList;

// `strings` keeps the point's key and name. Points made with the same set can compare those as pointers.
RowPoint point_make(const Row *row, const View *view, StringSet *strings);

// By operation, type, size, place on the ladder, and block or threads. Gives 0 only for equal keys. Suits qsort.
int point_order(const void *left, const void *right);

// By variant alone.
int point_ladder_order(const RowPoint *a, const RowPoint *b);

// By block alone: from the fewest threads to the most, and then from the narrowest.
int point_block_order(const RowPoint *a, const RowPoint *b);

bool point_is_timed(const RowPoint *point);

// How many of its type's bits the variant drops from each operand. Variants compete only if they drop as few.
int point_bits_dropped(const RowPoint *point);

bool point_passes(const RowPoint *point, const Filters *filters);

// Whether it has the block or the threads that its variant gets when none are asked for.
bool point_is_default(const RowPoint *point);

// Whether both have the same variant, block and threads, and so belong on one line of a chart.
bool point_same_track(const RowPoint *a, const RowPoint *b);

// The view's time, or NAN for NULL: a ratio with a missing point then comes out as NAN, and shows as an empty cell.
double point_ms(const RowPoint *point);

// The launch alone, and with allocation and transfers. On the CPU the two are the same.
Timing point_kernel_time(const RowPoint *point);
Timing point_end_to_end_time(const RowPoint *point);

// The view's time as charts show it: with no interval unless one was measured.
Timing point_measured_time(const RowPoint *point, const View *view);

// GFLOP/s, if the point's problem is solved in `ms`.
double point_gflops(const RowPoint *point, double ms);

String point_name(const RowPoint *point, Language language);    // tiled, or cublas-tf32 (11-bit) if it drops bits
String point_setting(const RowPoint *point, Language language); // 16x16, 8 threads, or nothing
String point_label(const RowPoint *point, Language language);   // tiled (16x16)
String point_title(const RowPoint *point, Language language);   // gemm f32 1024, tiled (16x16), and any unusual mode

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
