#include <vector>
using Matrix = std::vector<std::vector<double>>;

Matrix multiply(const Matrix &a, const Matrix &b) {
    Matrix c(a.size(), std::vector<double>(b[0].size()));
    for (size_t i = 0; i < a.size(); ++i)
        for (size_t k = 0; k < b.size(); ++k)
            for (size_t j = 0; j < b[0].size(); ++j) c[i][j] += a[i][k] * b[k][j];
    return c;
}
