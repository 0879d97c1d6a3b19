void increase(double *value, const double *step, int count) {
    for (int at = 0; at < count; at++) value[at] += step[at];
}
