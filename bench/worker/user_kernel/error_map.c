#include "bench/worker/user_kernel/error_map.h"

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
} ReferenceTask;

static void answer_rows(void *context, size_t begin, size_t end) {
    const ReferenceTask *task = context;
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

static float *product_answer(const Inputs *inputs) {
    const Product product = problem_product(inputs->problem);
    ReferenceTask task = {inputs, product, allocate(product.depth * product.columns, sizeof(float)),
                          allocate(product.rows * product.columns, sizeof(float))};
    for (size_t p = 0; p < product.depth; p++)
        for (size_t j = 0; j < product.columns; j++)
            task.right[p * product.columns + j] = (float)factor_at(inputs, product.right, p, j);
    parallel_for(inputs->team, product.rows, product.depth * product.columns, answer_rows, &task);
    free(task.right);
    return task.answer;
}

static float *whole_answer(const Inputs *inputs) {
    if (!inputs->answer) return product_answer(inputs);
    const size_t elements = problem_elements(inputs->problem, OPERAND_OUT);
    float *answer = allocate(elements, sizeof *answer);
    for (size_t i = 0; i < elements; i++) answer[i] = (float)inputs->answer[i];
    return answer;
}

static Shown show(Problem problem, Operand operand, Type type, const void *data) {
    const size_t elements = problem_elements(problem, operand), length = problem_row_length(problem, operand);
    Shown shown = {elements / length, length};
    if (!data || shown.rows > SHOWN_SIDE || shown.columns > SHOWN_SIDE) return (Shown){0};
    for (size_t i = 0; i < elements; i++) shown.values[i] = value_at(type, data, i);
    return shown;
}

static void note_element(ErrorMap *error_map, size_t index, size_t columns, Cell cell) {
    const size_t row = index / columns, column = index % columns;
    if (cell == CELL_WRONG ? !error_map->wrong : cell == CELL_UNWRITTEN && !error_map->wrong && !error_map->unwritten)
        error_map->index = index;
    if (cell == CELL_UNWRITTEN && !error_map->unwritten) error_map->first_unwritten = index;
    error_map->wrong += cell == CELL_WRONG;
    error_map->unwritten += cell == CELL_UNWRITTEN;
    if (cell != CELL_UNWRITTEN) {
        error_map->written_rows = row + 1;
        if (column >= error_map->written_columns) error_map->written_columns = column + 1;
    }
    // A vector is drawn lying down.
    Cell *worst = columns == 1 ? &error_map->map[0][row / error_map->cell_rows]
                               : &error_map->map[row / error_map->cell_rows][column / error_map->cell_columns];
    if (cell > *worst) *worst = cell;
    if (cell == CELL_UNWRITTEN && error_map->output.rows) error_map->output.values[index] = SHOWN_UNWRITTEN;
}

void error_map_make(const Inputs *inputs, const void *got, const bool *unchanged, bool adds, ErrorMap *error_map) {
    const Problem problem = inputs->problem;
    const MatrixShape out = problem_output(problem);
    float *answer = whole_answer(inputs);
    *error_map = (ErrorMap){.cell_rows = divide_up(out.rows, out.columns == 1 ? MAP_COLUMNS : MAP_ROWS),
                            .cell_columns = divide_up(out.columns, MAP_COLUMNS),
                            .answer = show(problem, OPERAND_OUT, TYPE_F32, answer),
                            .output = show(problem, OPERAND_OUT, problem.type, got)};
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        error_map->inputs[operand] = show(problem, operand, problem.type, inputs->data[operand]);
    for (size_t i = 0; i < out.rows * out.columns; i++) {
        const bool unwritten = unchanged[i] && !(adds && answer[i] == 0);
        const bool right = value_at(problem.type, got, i) == (double)answer[i];
        note_element(error_map, i, out.columns, unwritten ? CELL_UNWRITTEN : right ? CELL_RIGHT : CELL_WRONG);
    }
    error_map->got = value_at(problem.type, got, error_map->index);
    error_map->expected = (double)answer[error_map->index];
    free(answer);
}

static Factor transposed(Factor factor, size_t rows, size_t columns) {
    const bool row_major = factor.column_stride == 1 && factor.row_stride == columns;
    return (Factor){factor.operand, row_major ? 1 : columns, row_major ? rows : 1};
}

static bool matches_transposed(const Inputs *inputs, const size_t *sample, size_t count, const void *got,
                               Transposes transposes) {
    Product product = problem_product(inputs->problem);
    if (transposes & TRANSPOSE_LEFT) product.left = transposed(product.left, product.rows, product.depth);
    if (transposes & TRANSPOSE_RIGHT) product.right = transposed(product.right, product.depth, product.columns);
    for (size_t i = 0; i < count; i++) {
        const size_t row = sample[i] / product.columns, column = sample[i] % product.columns;
        const size_t index = transposes & TRANSPOSE_OUT ? column * product.rows + row : sample[i];
        double sum = start_of(inputs, index);
        for (size_t p = 0; p < product.depth; p++)
            sum += factor_at(inputs, product.left, row, p) * factor_at(inputs, product.right, p, column);
        if (sum != value_at(inputs->problem.type, got, index)) return false;
    }
    return true;
}

// Whether each sampled sum stops after the same number of terms, or starts after it.
static ErrorPattern find_terms(const Inputs *inputs, const size_t *sample, size_t count, const void *got) {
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
        if (head) return (ErrorPattern){.terms = terms};
        if (tail) return (ErrorPattern){.first_term = terms, .terms = product.depth - terms};
    }
    return (ErrorPattern){0};
}

// A mistake may show only at the border, so all of the sample is used.
static ErrorPattern find_mistake(const Inputs *inputs, const SampledElements *sampled, const void *got) {
    const Operation *entry = operation(inputs->problem.op);
    for (const Mistake *mistake = entry->mistakes; mistake && mistake->reference; mistake++) {
        bool fits = sampled->count >= FEWEST_SAMPLES, differs = false;
        for (size_t i = 0; fits && i < sampled->count; i++) {
            const double value = value_at(inputs->problem.type, got, sampled->index[i]);
            fits = value == reference_by(inputs, mistake->reference, sampled->index[i]);
            differs |= value != sampled->value[i];
        }
        if (fits && differs) return (ErrorPattern){.mistake = (size_t)(mistake - entry->mistakes) + 1};
    }
    return (ErrorPattern){0};
}

ErrorPattern error_pattern_find(const Inputs *inputs, const SampledElements *sampled, const void *got) {
    if (!operation(inputs->problem.op)->product) return find_mistake(inputs, sampled, got);
    const size_t count = sampled->count < SAMPLES ? sampled->count : SAMPLES;
    size_t sample[SAMPLES];
    for (size_t i = 0; i < count; i++) sample[i] = sampled->index[i * sampled->count / count];
    if (count < FEWEST_SAMPLES || matches_transposed(inputs, sample, count, got, 0)) return (ErrorPattern){0};
    for (Transposes transposes = 1; transposes <= TRANSPOSE_ALL; transposes++)
        if (matches_transposed(inputs, sample, count, got, transposes)) return (ErrorPattern){transposes};
    return find_terms(inputs, sample, count, got);
}
