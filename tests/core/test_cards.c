// Which types each real card has tensor cores for, by the name and the capability that CUDA gives it.
#include "core/cards.h"
#include "core/list.h"
#include "tests/unit.h"

#define VOLTA "f32,f16" // f32 in parts of f16
#define TURING "f32,i32,f16"
#define AMPERE "f32,i32,f16,bf16"
#define EVERY_TYPE "f32,f64,i32,f16,bf16"

static const struct {
    const char *name;
    int capability;
    const char *types;
} cards[] = {
    {"Tesla P100-PCIE-16GB", 60, ""},
    {"NVIDIA GeForce GTX 1080 Ti", 61, ""},
    {"Tesla V100-SXM2-16GB", 70, VOLTA},
    {"NVIDIA GeForce GTX 1650", 75, ""},
    {"GeForce GTX 1660 Ti with Max-Q Design", 75, ""},
    {"NVIDIA GeForce MX450", 75, ""},
    {"NVIDIA T400 4GB", 75, ""},
    {"T600", 75, ""},
    {"NVIDIA T1000 8GB", 75, ""},
    {"NVIDIA T1200 Laptop GPU", 75, ""},
    {"Quadro T2000", 75, ""},
    {"NVIDIA CMP 30HX", 75, ""},
    {"Tesla T4", 75, TURING},
    {"NVIDIA T4G", 75, TURING},
    {"GRID T4-16Q", 75, TURING},
    {"Tesla T10", 75, TURING},
    {"NVIDIA GeForce RTX 2060", 75, TURING},
    {"Quadro RTX 4000", 75, TURING},
    {"NVIDIA TITAN RTX", 75, TURING},
    {"NVIDIA A100-SXM4-40GB", 80, EVERY_TYPE},
    {"NVIDIA GeForce RTX 3060", 86, AMPERE},
    {"NVIDIA GeForce MX570", 86, AMPERE},
    {"NVIDIA L4", 89, AMPERE},
    {"NVIDIA GeForce RTX 4090", 89, AMPERE},
    {"NVIDIA H100 80GB HBM3", 90, EVERY_TYPE},
    {"NVIDIA B200", 100, EVERY_TYPE},
    {"NVIDIA GeForce RTX 5070", 120, AMPERE},
};

TEST(each_card_has_its_own_tensor_cores) {
    for (size_t i = 0; i < COUNT(cards); i++) {
        Set types = 0;
        for (Type type = TYPE_F32; type < TYPE_COUNT; type++)
            if (card_has_tensor_cores(cards[i].name, cards[i].capability, type)) types |= SET(type);
        assert_string_equal(stringf("%s: %s", cards[i].name, words_join(&type_words, types, ",").text).text,
                            stringf("%s: %s", cards[i].name, cards[i].types).text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_card_has_its_own_tensor_cores)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
