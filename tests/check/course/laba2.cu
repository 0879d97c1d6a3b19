#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <stdio.h>
#include <conio.h>

#define BLOCK_SIZE 16 // размер блока

// ядро: каждая нить считает один элемент
__global__ void matMult(float* a, float* b, int n, float* c)
{
    int i = BLOCK_SIZE * blockIdx.y + threadIdx.y; // строка
    int j = BLOCK_SIZE * blockIdx.x + threadIdx.x; // столбец
    if (i >= n || j >= n) return;
    float summa = 0.0f;
    for (int k = 0; k < n; k++)
        summa += a[i * n + k] * b[k * n + j];
    c[i * n + j] = summa;
}

int main()
{
    setlocale(LC_ALL, "Russian");
    int n;
    printf("Введите размер: ");
    scanf("%d", &n);
    int numBytes = n * n * sizeof(float);
    float *a = new float[n * n], *b = new float[n * n], *c = new float[n * n], *adev, *bdev, *cdev;
    cudaMalloc((void**)&adev, numBytes); cudaMalloc((void**)&bdev, numBytes); cudaMalloc((void**)&cdev, numBytes);
    cudaMemcpy(adev, a, numBytes, cudaMemcpyHostToDevice);
    cudaMemcpy(bdev, b, numBytes, cudaMemcpyHostToDevice);
    dim3 threads(BLOCK_SIZE, BLOCK_SIZE);
    dim3 blocks((n + BLOCK_SIZE - 1) / BLOCK_SIZE, (n + BLOCK_SIZE - 1) / BLOCK_SIZE);
    matMult << <blocks, threads >> > (adev, bdev, n, cdev);
    cudaMemcpy(c, cdev, numBytes, cudaMemcpyDeviceToHost);
    system("pause");
    _getch();
    return 0;
}
