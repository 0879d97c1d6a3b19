#include "bench/worker/user_kernel/error_map.h"

#include <stdlib.h>

#include "core/counts.h"
#include "core/list.h"

enum { SAMPLES = 32, FEWEST_SAMPLES = 4 };

static double factor_at(const Inputs *inputs, Factor factor, size_t row, size_t column) {
    return value_at(inputs->problem.type, inputs->data[factor.operand],
                    row * factor.row_stride + column * factor.column_stride);
}

static double start_of(const Inputs *inputs, size_t index) {
    return inputs->data[OPERAND_OUT] ? value_at(inputs->problem.type, inputs->data[OPERAND_OUT], index) : 0;
}

// The sums are small whole numbers, which a float holds exactly.
typedef struct {
    const Inputs *inputs;
    Product product;
    float *right, *answer;
} Answering;

static void answer_rows(void *context, size_t begin, size_t end) {
    const Answering *task = context;
    const size_t columns = task->product.columns;
    for (size_t row = begin; row < end; row++) {
        float *sums = task->answer + row * columns;
        for (size_t j = 0; j < columns; j++) sums[j] = (float)start_of(task->inputs, row * columns + j);
        for (size_t p = 0; p < task->product.depth; p++) {
            const float left = (float)factor_at(task->inputs, task->product.left, row, p);
            for (size_t j = 0; j < columns; j++) sums[j] += left * task->right[p * columns + j];
        }
    }
}

static float *whole_answer(const Inputs *inputs) {
    const Product product = problem_product(inputs->problem);
    Answering task = {inputs, product, allocate(product.depth * product.columns, sizeof(float)),
                      allocate(product.rows * product.columns, sizeof(float))};
    for (size_t p = 0; p < product.depth; p++)
        for (size_t j = 0; j < product.columns; j++)
            task.right[p * product.columns + j] = (float)factor_at(inputs, product.right, p, j);
    crew_run(inputs->crew, product.rows, product.depth * product.columns, answer_rows, &task);
    free(task.right);
    return task.answer;
}

static Shown show(Problem problem, Operand operand, Type type, const void *data) {
    const size_t elements = problem_elements(problem, operand), length = problem_row_length(problem, operand);
    Shown shown = {elements / length, length};
    if (!data || shown.rows > SHOWN_SIDE || shown.columns > SHOWN_SIDE) return (Shown){0};
    for (size_t i = 0; i < elements; i++) shown.values[i] = value_at(type, data, i);
    return shown;
}

static void note_element(Portrait *portrait, size_t index, size_t columns, Cell cell) {
    const size_t row = index / columns, column = index % columns;
    if (cell == CELL_WRONG ? !portrait->wrong : cell == CELL_UNWRITTEN && !portrait->wrong && !portrait->unwritten)
        portrait->index = index;
    portrait->wrong += cell == CELL_WRONG;
    portrait->unwritten += cell == CELL_UNWRITTEN;
    if (cell != CELL_UNWRITTEN) {
        portrait->written_rows = row + 1;
        if (column >= portrait->written_columns) portrait->written_columns = column + 1;
    }
    // A vector is drawn lying down.
    Cell *worst = columns == 1 ? &portrait->map[0][row / portrait->cell_rows]
                               : &portrait->map[row / portrait->cell_rows][column / portrait->cell_columns];
    if (cell > *worst) *worst = cell;
    if (cell == CELL_UNWRITTEN && portrait->output.rows) portrait->output.values[index] = SHOWN_UNWRITTEN;
}

void portrait_draw(const Inputs *inputs, const void *got, const bool *unchanged, bool adds, Portrait *portrait) {
    const Problem problem = inputs->problem;
    const Product product = problem_product(problem);
    float *answer = whole_answer(inputs);
    *portrait = (Portrait){.cell_rows = divide_up(product.rows, product.columns == 1 ? MAP_COLUMNS : MAP_ROWS),
                           .cell_columns = divide_up(product.columns, MAP_COLUMNS),
                           .answer = show(problem, OPERAND_OUT, TYPE_F32, answer),
                           .output = show(problem, OPERAND_OUT, problem.type, got)};
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        portrait->inputs[operand] = show(problem, operand, problem.type, inputs->data[operand]);
    for (size_t i = 0; i < product.rows * product.columns; i++) {
        const bool unwritten = unchanged[i] && !(adds && answer[i] == 0);
        const bool right = value_at(problem.type, got, i) == (double)answer[i];
        note_element(portrait, i, product.columns, unwritten ? CELL_UNWRITTEN : right ? CELL_RIGHT : CELL_WRONG);
    }
    portrait->got = value_at(problem.type, got, portrait->index);
    portrait->expected = (double)answer[portrait->index];
    free(answer);
}

static Factor flipped(Factor factor, size_t rows, size_t columns) {
    const bool row_major = factor.column_stride == 1 && factor.row_stride == columns;
    return (Factor){factor.operand, row_major ? 1 : columns, row_major ? rows : 1};
}

static bool matches_flipped(const Inputs *inputs, const size_t *sample, size_t count, const void *got, Flips flips) {
    Product product = problem_product(inputs->problem);
    if (flips & FLIP_LEFT) product.left = flipped(product.left, product.rows, product.depth);
    if (flips & FLIP_RIGHT) product.right = flipped(product.right, product.depth, product.columns);
    for (size_t i = 0; i < count; i++) {
        const size_t row = sample[i] / product.columns, column = sample[i] % product.columns;
        const size_t index = flips & FLIP_OUT ? column * product.rows + row : sample[i];
        double sum = start_of(inputs, index);
        for (size_t p = 0; p < product.depth; p++)
            sum += factor_at(inputs, product.left, row, p) * factor_at(inputs, product.right, p, column);
        if (sum != value_at(inputs->problem.type, got, index)) return false;
    }
    return true;
}

// Whether each sampled sum stops after the same number of terms, or starts after it.
static Likeness find_terms(const Inputs *inputs, const size_t *sample, size_t count, const void *got) {
    const Product product = problem_product(inputs->problem);
    double heads[SAMPLES] = {0}, tails[SAMPLES], wanted[SAMPLES];
    for (size_t i = 0; i < count; i++) {
        tails[i] = (double)reference_at(inputs, sample[i]) - start_of(inputs, sample[i]);
        wanted[i] = value_at(inputs->problem.type, got, sample[i]) - start_of(inputs, sample[i]);
    }
    for (size_t terms = 1; terms < product.depth; terms++) {
        bool head = true, tail = true;
        for (size_t i = 0; i < count; i++) {
            const double term = factor_at(inputs, product.left, sample[i] / product.columns, terms - 1) *
                                factor_at(inputs, product.right, terms - 1, sample[i] % product.columns);
            head = (heads[i] += term) == wanted[i] && head;
            tail = (tails[i] -= term) == wanted[i] && tail;
        }
        if (head) return (Likeness){.terms = terms};
        if (tail) return (Likeness){.first_term = terms, .terms = product.depth - terms};
    }
    return (Likeness){0};
}

Likeness likeness_find(const Inputs *inputs, const Spots *spots, const void *got) {
    const size_t count = spots->count < SAMPLES ? spots->count : SAMPLES;
    size_t sample[SAMPLES];
    for (size_t i = 0; i < count; i++) sample[i] = spots->index[i * spots->count / count];
    if (count < FEWEST_SAMPLES || matches_flipped(inputs, sample, count, got, 0)) return (Likeness){0};
    for (Flips flips = 1; flips <= FLIP_ALL; flips++)
        if (matches_flipped(inputs, sample, count, got, flips)) return (Likeness){flips};
    return find_terms(inputs, sample, count, got);
}
