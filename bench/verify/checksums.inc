// The arithmetic of checksums.c, which includes this once for each type of Sum.

// sums = `count` rows of the matrix, from `first`, times the vector. Memory is read in order in either layout.
static void NAMED(multiply)(Matrix matrix, size_t first, size_t count, const Sum *vector, Sum *restrict sums) {
    if (matrix.column_stride == 1) {
        for (size_t i = 0; i < count; i++) {
            const size_t row = (first + i) * matrix.row_stride;
            Sum sum = 0;
#pragma omp simd reduction(+ : sum)
            for (size_t j = 0; j < matrix.columns; j++)
                sum += TO_SUM(value_at(matrix.type, matrix.data, row + j)) * vector[j];
            sums[i] = sum;
        }
        return;
    }
    for (size_t i = 0; i < count; i++) sums[i] = 0;
    for (size_t j = 0; j < matrix.columns; j++)
        for (size_t i = 0; i < count; i++)
            sums[i] += TO_SUM(value_at(matrix.type, matrix.data, j * matrix.column_stride + first + i)) * vector[j];
}

static void NAMED(weigh_right)(void *context, size_t begin, size_t end) {
    const Checksums *check = context;
    NAMED(multiply)(check->right, begin, end - begin, check->weights, (Sum *)check->weighted_right + begin);
}

static void NAMED(check_rows)(void *context, size_t begin, size_t end) {
    Checksums *check = context;
    Sum expected[BATCH], start[BATCH] = {0}, got[BATCH];
    for (size_t first = begin; first < end; first += BATCH) {
        const size_t count = end - first < BATCH ? end - first : BATCH;
        NAMED(multiply)(check->left, first, count, check->weighted_right, expected);
        NAMED(multiply)(check->got, first, count, check->weights, got);
        if (check->start.data) NAMED(multiply)(check->start, first, count, check->weights, start);
        for (size_t i = 0; i < count; i++) {
            if (fabs((double)(got[i] - expected[i] - start[i])) <= check->limit) continue; // false for NaN
            size_t known = check->first_bad_row;
            while (first + i < known && !atomic_compare_exchange_weak(&check->first_bad_row, &known, first + i))
                continue;
            return;
        }
    }
}

static void NAMED(run)(const Inputs *inputs, Product product, Checksums *check) {
    const uint64_t stream = inputs_stream(inputs, STREAM_WEIGHTS);
    for (size_t j = 0; j < product.columns; j++) ((Sum *)check->weights)[j] = weight(stream, j);
    parallel_for(inputs->team, product.depth, product.columns, NAMED(weigh_right), check);
    parallel_for(inputs->team, product.rows, product.depth + product.columns, NAMED(check_rows), check);
}

#undef Sum
#undef NAMED
#undef TO_SUM
