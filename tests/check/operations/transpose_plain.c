void flip(int rows, int cols, const double a[rows][cols], double b[cols][rows]) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) b[j][i] = a[i][j];
}
