// How numbers, names and variants look.
#include "tests/unit.h"

#include "report/model/style.h"
#include "report/model/wording.h"

TEST(numbers_keep_three_digits) {
    assert_string_equal(number_text(LANGUAGE_EN, 9.996).text, "10.0");
    assert_string_equal(number_text(LANGUAGE_EN, 51634.2).text, "51,600");
    assert_string_equal(number_text(LANGUAGE_RU, 0.012345).text, "0,0123");
    assert_string_equal(number_text(LANGUAGE_EN, 1.24e-7).text, "1.2e-07");
    assert_string_equal(time_with_unit(LANGUAGE_EN, 0.0524).text, "52.4\u00a0µs");
    assert_string_equal(rate_text(LANGUAGE_EN, RATE_FLOPS, 54981).text, "55.0\u00a0TFLOP/s");
    assert_string_equal(rate_text(LANGUAGE_EN, RATE_BYTES, 3179).text, "3180\u00a0GB/s");
    assert_string_equal(shortened("лаборатория-07", 9).text, "лабо…я-07");
}

TEST(russian_nouns_agree_with_their_numbers) {
    assert_string_equal(ratio_in_words(LANGUAGE_RU, 34, 2).text, "в 34 раза");
    assert_string_equal(ratio_in_words(LANGUAGE_RU, 12, 2).text, "в 12 раз");
    assert_string_equal(ratio_in_words(LANGUAGE_RU, 1.5, 2).text, "в 1,5 раза");
    assert_string_equal(threads_text(LANGUAGE_RU, 21).text, "21 поток");
    assert_string_equal(threads_text(LANGUAGE_RU, 16).text, "16 потоков");
}

TEST(variants_differ_without_colour) {
    assert_true(style_of_user_kernel(0).bold);
    for (const LadderStep *a = ladder_step_of("serial"); a->name; a++) {
        assert_false(a->style.bold);
        for (const LadderStep *b = a + 1; b->name; b++)
            if (a->style.marker == b->style.marker && a->style.dash == b->style.dash)
                fail_msg("%s, %s", a->name, b->name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_keep_three_digits),
        cmocka_unit_test(russian_nouns_agree_with_their_numbers),
        cmocka_unit_test(variants_differ_without_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
