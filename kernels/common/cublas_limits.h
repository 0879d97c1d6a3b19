// What cuBLAS can take. This stands apart from cublas.h, so that a launcher needs none of cuBLAS's own headers.
#pragma once

#include "core/variant.h"

// Whether this version of cuBLAS takes dimensions as large as the job's.
bool cublas_supports(const Job *job, Error *error);
