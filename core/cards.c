#include "core/cards.h"

#include <fnmatch.h>

#include "core/list.h"
#include "core/type_facts.h"

// The chips TU116 and TU117 have compute capability 7.5 and no tensor cores. They are sold as GTX 16, MX450 and MX550,
// T400 to T2000, and CMP 30HX. The T4 and the T10 do have them.
enum { TURING = 75 };
static const char *const SMALL_TURINGS = "?(* )@(GTX|MX[0-9]|T[0-9][0-9][0-9]|30HX)*";

// A100 and A30, H100 and H200, B200.
static const int with_f64_tensor_cores[] = {80, 90, 100};

bool card_has_tensor_cores(const char *name, int capability, Type type) {
    if (capability < type_facts(type)->tensor_from) return false;
    if (capability == TURING) return fnmatch(SMALL_TURINGS, name, FNM_EXTMATCH) != 0;
    if (type != TYPE_F64) return true;
    for (size_t i = 0; i < COUNT(with_f64_tensor_cores); i++)
        if (capability == with_f64_tensor_cores[i]) return true;
    return false;
}
