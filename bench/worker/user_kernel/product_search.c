#include "bench/worker/user_kernel/product_search.h"

// Whether a change to an input's first element reaches as many outputs as it would in a product. `usual` is the output
// without that change.
static bool spreads(Examination *exam, Operand operand, const char *usual, bool *does, Error *error) {
    Inputs *inputs = &exam->fixture->inputs[INPUTS_EXACT];
    const Product product = problem_product(inputs->problem);
    const size_t size = type_size(inputs->problem.type);
    const uint32_t words[] = {output_fill(inputs->problem.type, 1), output_fill(inputs->problem.type, 1)};
    uint64_t kept = 0;
    memcpy(&kept, inputs->data[operand], size);
    memcpy(inputs->data[operand], words, size);
    const bool ok = examination_run(exam, INPUTS_EXACT, 0, STRAY_POISON, error);
    memcpy(inputs->data[operand], &kept, size);
    size_t changed = 0;
    for (size_t i = 0; ok && i < product.rows * product.columns; i++)
        changed += memcmp((const char *)exam->fixture->got + i * size, usual + i * size, size) != 0;
    *does = 2 * changed > (operand == product.left.operand ? product.columns : product.rows);
    return ok;
}

// With either input all zeros, a product adds nothing to the output. So does a product of elements alone, which the
// first run shows. A function that combines rows with columns in some other way is an attempt at a product too.
bool look_for_product(Examination *exam, Error *error) {
    Inputs *inputs = &exam->fixture->inputs[INPUTS_EXACT];
    const Problem problem = inputs->problem;
    const size_t elements = problem_elements(problem, OPERAND_OUT);
    const bool alike =
        problem_elements(problem, OPERAND_FIRST) == elements && problem_elements(problem, OPERAND_SECOND) == elements;
    size_t written = 0, elementwise = 0, added = 0;
    bool ok = true;
    for (size_t i = 0; i < elements; i++) {
        written += !examination_is_unchanged(exam, 0, i);
        elementwise +=
            alike && value_at(problem.type, exam->fixture->got, i) ==
                         value_at(problem.type, inputs->data[0], i) * value_at(problem.type, inputs->data[1], i);
    }
    const size_t bytes = problem_operand_bytes(problem, OPERAND_OUT);
    char *usual = memcpy(allocate(bytes, 1), exam->fixture->got, bytes);
    bool combines = problem_product(problem).depth > 1 && !exam->seen->simulated.sampled;
    for (Operand operand = 0; ok && combines && operand < OPERAND_OUT; operand++)
        ok = spreads(exam, operand, usual, &combines, error);
    free(usual);
    for (Operand operand = 0; ok && operand < OPERAND_OUT; operand++) {
        void *kept = inputs->data[operand];
        inputs->data[operand] = allocate(problem_operand_bytes(problem, operand), 1);
        ok = examination_run(exam, INPUTS_EXACT, 0, 0, error);
        free(inputs->data[operand]);
        inputs->data[operand] = kept;
        for (size_t i = 0; ok && i < elements; i++) {
            const double value = value_at(problem.type, exam->fixture->got, i);
            added += !examination_is_unchanged(exam, 0, i) && value != 0 &&
                     fabs(value) < 100; // the rest is from stray reads
        }
    }
    exam->seen->multiplies = combines || (4 * added < written && 2 * elementwise < written);
    return ok;
}
