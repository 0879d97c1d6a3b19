#include <vector>
long sum(const std::vector<int> &values) {
    long s = 0;
    for (size_t i = 1; i < values.size(); i++) s += values[i];
    return s;
}
