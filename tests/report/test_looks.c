// How numbers, names and variants look.
#include "tests/unit.h"

#include "report/model/style.h"
#include "report/model/wording.h"

TEST(numbers_keep_three_digits) {
    assert_string_equal(number_text(LANGUAGE_EN, 9.996).text, "10.0");
    assert_string_equal(number_text(LANGUAGE_EN, 51634.2).text, "51634");
    assert_string_equal(number_text(LANGUAGE_RU, 0.012345).text, "0,0123");
    assert_string_equal(number_text(LANGUAGE_EN, 1.24e-7).text, "1.2e-07");
    assert_string_equal(shortened("лаборатория-07", 9).text, "лабо…я-07");
}

TEST(variants_differ_without_colour) {
    const Style stranger = style_of_variant("my_kernel");
    for (const LadderStep *a = ladder_step_of("serial"); a->name; a++) {
        assert_int_not_equal(a->style.dash, stranger.dash);
        for (const LadderStep *b = a + 1; b->name; b++)
            if (a->style.marker == b->style.marker && a->style.dash == b->style.dash)
                fail_msg("%s, %s", a->name, b->name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_keep_three_digits),
        cmocka_unit_test(variants_differ_without_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
