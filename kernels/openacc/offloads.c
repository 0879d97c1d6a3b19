// OpenACC is built where this links.
float sum_of(const float *values, int count);

float sum_of(const float *values, int count) {
    float sum = 0;
#pragma acc parallel loop reduction(+ : sum) copyin(values[:count])
    for (int i = 0; i < count; i++) sum += values[i];
    return sum;
}
