// Floating-point instructions for one type. float.c includes this once for each, with these defined:
//
//   T        the type
//   VALUES   the member of a Register that holds it
//   NAMED    adds the type's name to a function's

#define OPERATION(name, expression)                                                                                    \
    static void NAMED(name)(const Instruction *in, Register *restrict d, const Register *const *s) {                   \
        (void)in;                                                                                                      \
        FOR_ALL_LANES (lane) {                                                                                         \
            const T a = s[0]->VALUES[lane], b = s[1]->VALUES[lane], c = s[2]->VALUES[lane];                            \
            (void)b, (void)c;                                                                                          \
            d->VALUES[lane] = (T)(expression);                                                                         \
        }                                                                                                              \
        if (sizeof(T) == sizeof(float)) make_nans_canonical(d);                                                        \
    }

OPERATION(add, a + b)
OPERATION(sub, a - b)
OPERATION(mul, a *b)
OPERATION(div, a / b)
WITH_FMA_UNITS
OPERATION(fma, fma(a, b, c))
OPERATION(neg, -a)
OPERATION(abs, fabs(a))
OPERATION(min, minimum((double)a, (double)b))
OPERATION(max, maximum((double)a, (double)b))
OPERATION(rcp, 1 / a)
OPERATION(sqrt, sqrt(a))
OPERATION(rsqrt, 1 / sqrt((double)a))

static void NAMED(copysign)(const Instruction *in, Register *restrict d, const Register *const *s) {
    (void)in;
    FOR_ALL_LANES (lane) d->VALUES[lane] = copysign(s[1]->VALUES[lane], s[0]->VALUES[lane]);
}

static void NAMED(setp)(const Instruction *in, Register *restrict d, const Register *const *s) {
    FOR_ALL_LANES (lane) {
        const T a = s[0]->VALUES[lane], b = s[1]->VALUES[lane];
        d->narrow[lane] = truth(compare(in->comparison, a<b, a == b, a> b));
    }
    finish_setp(in, d, s);
}

// The variant is the set of classes for which it is true.
static void NAMED(testp)(const Instruction *in, Register *restrict d, const Register *const *s) {
    FOR_ALL_LANES (lane) d->narrow[lane] = truth(in->variant >> fpclassify(s[0]->VALUES[lane]) & 1);
}

#if WITH_FUNCTIONS
// The hardware only approximates these, so the bits differ from its own.
OPERATION(ex2, exp2((double)a))
OPERATION(lg2, log2((double)a))
OPERATION(sin, sin((double)a))
OPERATION(cos, cos((double)a))
OPERATION(tanh, tanh((double)a))
#endif

#undef OPERATION
#undef T
#undef VALUES
#undef NAMED
#undef WITH_FUNCTIONS
