// f16 and bf16 on the host.
#include "core/bfloat.h"
#include "core/half.h"
#include "tests/unit.h"

TEST(every_f16_converts_both_ways_and_ties_go_to_even) {
    assert_true(half_value(0x3c00) == 1 && half_value(0xfbff) == -65504 && half_value(1) == 0x1p-24f);
    assert_true(isinf(half_value(half_nearest(65520))) && isnan(half_value(half_nearest(NAN))));
    for (int half = 0; half < HALF_INFINITY - 1; half++) {
        const float value = half_value((Half)half), middle = (value + half_value((Half)(half + 1))) / 2;
        assert_int_equal(half_nearest(-value), half | HALF_SIGN);
        assert_int_equal(half_nearest(middle), half + half % 2);
        assert_int_equal(half_nearest(nextafterf(middle, INFINITY)), half + 1);
    }
}

TEST(every_bf16_converts_both_ways_and_ties_go_to_even) {
    enum { SIGN = 0x8000, LARGEST = 0x7f7f };
    assert_true(bfloat_value(0x3f80) == 1 && bfloat_value(0xc315) == -149 && bfloat_value(1) == 0x1p-133f);
    assert_true(isinf(bfloat_value(bfloat_nearest(0x1.ffp127f))) && isnan(bfloat_value(bfloat_nearest(NAN))));
    for (int bits = 0; bits < LARGEST; bits++) {
        const float value = bfloat_value((Bfloat)bits), middle = value + (bfloat_value((Bfloat)(bits + 1)) - value) / 2;
        assert_int_equal(bfloat_nearest(-value), bits | SIGN);
        assert_int_equal(bfloat_nearest(middle), bits + bits % 2);
        assert_int_equal(bfloat_nearest(nextafterf(middle, INFINITY)), bits + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_f16_converts_both_ways_and_ties_go_to_even),
        cmocka_unit_test(every_bf16_converts_both_ways_and_ties_go_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
