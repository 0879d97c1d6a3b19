// The cost of one request. The wavefronts are those that Nsight Compute counted on compute capability 9.0.
#include "core/list.h"
#include "sim/profile/transactions.h"
#include "tests/unit.h"

typedef int Element(unsigned lane); // or -1 for a lane that takes no part

static int same(unsigned lane) { return (void)lane, 0; }
static int own(unsigned lane) { return (int)lane; }
static int shifted(unsigned lane) { return (int)lane + 1; }
static int backwards(unsigned lane) { return 31 - (int)lane; }
static int in_pairs(unsigned lane) { return (int)lane / 2; }
static int in_threes(unsigned lane) { return (int)lane / 3; }
static int alternating(unsigned lane) { return (int)lane % 2; }
static int in_cycles_of_four(unsigned lane) { return (int)lane % 4; }
static int pairs_far_apart(unsigned lane) { return (int)lane / 2 * 8; }
static int first_eight(unsigned lane) { return lane < 8 ? (int)lane : -1; }
static int down_a_column(unsigned lane) { return (int)lane * 32; }

static RequestCost cost_of(Element *element, unsigned bytes, Space space, AccessKind kind) {
    WarpRequest request = {0, bytes};
    for (unsigned lane = 0; lane < PROFILE_LANES; lane++) {
        if (element(lane) >= 0) request.lanes |= 1u << lane;
        request.addresses[lane] = 4096 + (uint64_t)element(lane) * bytes;
    }
    return request_cost(&request, space, kind);
}

TEST(wide_shared_loads_merge_only_where_partners_agree) {
    static const struct {
        Element *element;
        unsigned loads[2], stores[2]; // of 8 and of 16 bytes
    } measured[] = {
        {same, {1, 2}, {2, 4}},
        {own, {2, 4}, {2, 4}},
        {in_pairs, {1, 2}, {2, 4}},
        {in_threes, {2, 4}, {2, 4}},
        {alternating, {1, 2}, {2, 4}},
        {in_cycles_of_four, {2, 4}, {2, 4}},
        {pairs_far_apart, {8, 16}, {8, 16}},
        {first_eight, {1, 1}, {1, 1}},
    };
    for (size_t i = 0; i < COUNT(measured); i++) {
        for (unsigned wide = 0; wide < 2; wide++) {
            assert_int_equal(cost_of(measured[i].element, 8 << wide, SPACE_SHARED, ACCESS_LOAD).transactions,
                             measured[i].loads[wide]);
            assert_int_equal(cost_of(measured[i].element, 8 << wide, SPACE_SHARED, ACCESS_STORE).transactions,
                             measured[i].stores[wide]);
        }
    }
}

static void assert_cost(RequestCost cost, unsigned transactions, unsigned ideal) {
    assert_int_equal(cost.transactions, transactions);
    assert_int_equal(cost.ideal, ideal);
}

TEST(each_space_has_its_own_rule) {
    assert_cost(cost_of(same, 4, SPACE_GLOBAL, ACCESS_LOAD), 1, 1);
    assert_cost(cost_of(backwards, 4, SPACE_GLOBAL, ACCESS_LOAD), 4, 4);
    assert_cost(cost_of(shifted, 4, SPACE_GLOBAL, ACCESS_LOAD), 5, 4);
    assert_cost(cost_of(down_a_column, 8, SPACE_GLOBAL, ACCESS_STORE), 32, 8);
    assert_cost(cost_of(down_a_column, 4, SPACE_SHARED, ACCESS_LOAD), 32, 1);
    assert_cost(cost_of(same, 4, SPACE_SHARED, ACCESS_ATOMIC), 32, 1);
    assert_cost(cost_of(own, 2, SPACE_SHARED, ACCESS_LOAD), 1, 1);
    assert_cost(cost_of(in_cycles_of_four, 4, SPACE_CONSTANT, ACCESS_LOAD), 4, 1);
    assert_cost(cost_of(same, 4, SPACE_LOCAL, ACCESS_LOAD), 4, 4);
    assert_cost(cost_of(own, 4, SPACE_LOCAL, ACCESS_LOAD), 32, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(wide_shared_loads_merge_only_where_partners_agree),
                                       cmocka_unit_test(each_space_has_its_own_rule)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
