// Integer instructions for one type. integer.c includes this once for each, with these defined:
//
//   T, U     the type, and the unsigned one of its size
//   Twice    the type of twice its size
//   LANES    the member of a Register that holds it, and TWICE_LANES likewise
//   NAMED    adds the type's name to a function's

#define BITS (8 * (unsigned)sizeof(T))
#define IS_SIGNED ((T)-1 < 1)

// `a`, `b` and `c` are the inputs. Sums and products are taken in U, or in `unsigned` if that is wider, where they
// wrap.
#define OPERATION(name, expression)                                                                                    \
    static void NAMED(name)(const Instruction *in, Register *restrict d, const Register *const *s) {                   \
        (void)in;                                                                                                      \
        FOR_ALL_LANES (lane) {                                                                                         \
            const T a = (T)s[0]->LANES[lane], b = (T)s[1]->LANES[lane], c = (T)s[2]->LANES[lane];                      \
            (void)b, (void)c;                                                                                          \
            d->LANES[lane] = (U)(expression);                                                                          \
        }                                                                                                              \
    }
#define WRAPPING(value) (0u + (U)(value))
#define HIGH_HALF(product) ((U)((product) >> BITS))

OPERATION(add, WRAPPING(a) + (U)b)
OPERATION(sub, WRAPPING(a) - (U)b)
OPERATION(neg, 0 - WRAPPING(a))
OPERATION(abs, a < 1 && IS_SIGNED ? 0 - WRAPPING(a) : WRAPPING(a))
OPERATION(min, a < b ? a : b)
OPERATION(max, a > b ? a : b)
OPERATION(sad, WRAPPING(c) + (a < b ? WRAPPING(b) - (U)a : WRAPPING(a) - (U)b))
OPERATION(mul_lo, WRAPPING(a) * (U)b)
OPERATION(mad_lo, WRAPPING(a) * (U)b + (U)c)
OPERATION(mul_hi, HIGH_HALF((Twice)a *b))
OPERATION(mad_hi, WRAPPING(HIGH_HALF((Twice)a *b)) + (U)c)

// PTX leaves division by zero to the machine. An H100 gives all ones.
OPERATION(div, b == 0 ? (U)-1 : IS_SIGNED && b == (T)-1 ? 0 - WRAPPING(a) : (U)(a / b))
OPERATION(rem, b == 0 ? (U)-1 : IS_SIGNED && b == (T)-1 ? 0 : (U)(a % b))

OPERATION(bit_and, a &b)
OPERATION(bit_or, a | b)
OPERATION(bit_xor, a ^ b)
OPERATION(bit_not, ~a)
OPERATION(cnot, a == 0)
OPERATION(selp, s[2]->narrow[lane] ? a : b)

// A shift's count is 32 bits wide whatever the type, and one past the width leaves nothing of the value.
OPERATION(shl, s[1]->narrow[lane] < BITS ? WRAPPING(a) << s[1]->narrow[lane] : 0)
OPERATION(shr, s[1]->narrow[lane] < BITS ? a >> s[1]->narrow[lane] : a >> (BITS - 1) >> 1)

static void NAMED(mad_wide)(const Instruction *in, Register *restrict d, const Register *const *s) {
    (void)in;
    FOR_ALL_LANES (lane) {
        const Twice product = (Twice)(T)s[0]->LANES[lane] * (T)s[1]->LANES[lane];
        d->TWICE_LANES[lane] = (__typeof__(*d->TWICE_LANES))product + s[2]->TWICE_LANES[lane];
    }
}

static void NAMED(setp)(const Instruction *in, Register *restrict d, const Register *const *s) {
    const uint32_t less = truth(in->comparison & IS_LESS), equal = truth(in->comparison & IS_EQUAL),
                   greater = truth(in->comparison & IS_GREATER);
    FOR_ALL_LANES (lane) {
        const T a = (T)s[0]->LANES[lane], b = (T)s[1]->LANES[lane];
        d->narrow[lane] = (truth(a < b) & less) | (truth(a == b) & equal) | (truth(a > b) & greater);
    }
    finish_setp(in, d, s);
}

#undef BITS
#undef IS_SIGNED
#undef OPERATION
#undef WRAPPING
#undef HIGH_HALF
#undef T
#undef U
#undef Twice
#undef LANES
#undef TWICE_LANES
#undef NAMED
