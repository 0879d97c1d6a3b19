// nvcc is given this folder, so glibc's <math.h> finds this file in place of its own.
//
// From 2.41, glibc declares C23's cospi and sinpi as noexcept, and from 2.42 rsqrt too. CUDA has already declared them
// without that, and the two clash. So glibc's declarations of C23's new functions are left out, and CUDA's stand.
// Undefining _GNU_SOURCE has the same effect, but breaks <mutex> and every header that includes it.
#pragma GCC system_header

#pragma push_macro("__GLIBC_USE_IEC_60559_FUNCS_EXT_C23")
#undef __GLIBC_USE_IEC_60559_FUNCS_EXT_C23
#define __GLIBC_USE_IEC_60559_FUNCS_EXT_C23 0
#include_next <bits/mathcalls.h>
#pragma pop_macro("__GLIBC_USE_IEC_60559_FUNCS_EXT_C23")
