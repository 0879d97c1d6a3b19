#include "bench/worker/measure/storage.h"

#include <string.h>

#include "bench/verify/verify.h"

Storage storage_dense(Problem problem, Operand operand) {
    const size_t columns = problem_row_length(problem, operand);
    return (Storage){problem.type, false, columns, problem_elements(problem, operand) / columns};
}

bool storage_is_dense(Storage storage, Problem problem, Operand operand) {
    const Storage dense = storage_dense(problem, operand);
    return storage.type == dense.type && !storage.column_major && storage.pitch == dense.pitch &&
           storage.lines == dense.lines;
}

size_t storage_index(Storage storage, size_t row, size_t column) {
    return storage.column_major ? column * storage.pitch + row : row * storage.pitch + column;
}

bool storage_dense_index(Storage storage, Problem problem, Operand operand, size_t stored, size_t *dense) {
    const Storage plain = storage_dense(problem, operand);
    const size_t line = stored / storage.pitch, along = stored % storage.pitch;
    const size_t row = storage.column_major ? along : line, column = storage.column_major ? line : along;
    if (row >= plain.lines || column >= plain.pitch) return false;
    *dense = storage_index(plain, row, column);
    return true;
}

// Within one type the bits are kept, which for a NaN a conversion would not promise.
static void move_element(Type to_type, void *to, size_t to_index, Type from_type, const void *from, size_t from_index) {
    const size_t size = type_size(to_type);
    if (to_type == from_type)
        memcpy((char *)to + to_index * size, (const char *)from + from_index * size, size);
    else
        put_value(to_type, to, to_index, value_at(from_type, from, from_index));
}

void storage_pack(Storage storage, Problem problem, Operand operand, void *stored, const void *dense) {
    const Storage plain = storage_dense(problem, operand);
    for (size_t i = 0; storage.has_partial_sums && i < storage.lines; i++)
        move_element(storage.type, stored, i, plain.type, dense, 0);
    for (size_t row = 0; row < plain.lines; row++)
        for (size_t column = 0; column < plain.pitch; column++)
            move_element(storage.type, stored, storage_index(storage, row, column), plain.type, dense,
                         storage_index(plain, row, column));
}

// An unwritten partial sum is a NaN, and so is then the total.
static void add_partial_sums(Storage storage, Type type, void *total, const void *stored) {
    long double sum = 0;
    for (size_t i = 0; i < storage.lines; i++) sum += value_at(storage.type, stored, i);
    put_value(type, total, 0, type == TYPE_I32 ? (int32_t)(uint32_t)(int64_t)sum : (double)sum);
}

void storage_unpack(Storage storage, Problem problem, void *dense, const void *stored, const void *unwritten) {
    static const uint32_t poison[] = {POISON, POISON};
    const Storage plain = storage_dense(problem, OPERAND_OUT);
    const size_t size = type_size(storage.type);
    for (size_t row = 0; row < plain.lines; row++) {
        for (size_t column = 0; column < plain.pitch; column++) {
            const size_t from = storage_index(storage, row, column), to = storage_index(plain, row, column);
            if (memcmp((const char *)stored + from * size, poison, size) != 0)
                move_element(plain.type, dense, to, storage.type, stored, from);
            else
                move_element(plain.type, dense, to, plain.type, unwritten ? unwritten : poison, unwritten ? to : 0);
        }
    }
    if (storage.has_partial_sums) add_partial_sums(storage, plain.type, dense, stored);
}
