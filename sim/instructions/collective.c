// Instructions in which a warp's lanes exchange values: shuffles, votes, matches and reductions.
#include "sim/checkers/undefined.h"
#include "sim/instructions/control.h"
#include "sim/instructions/form.h"

// Every lane's result is worked out before any is written, since an output may be an input too.
typedef struct {
    uint64_t value;
    Tag tag;
    bool predicate; // for a second output
} LaneResult;

typedef LaneResult Exchange(Launch *launch, Warp *warp, const Instruction *in, Lanes present, unsigned lane);

static void exchange(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes, Exchange *for_lane) {
    LaneResult results[WARP_SIZE];
    lanes = gather_members(launch, warp, in, lanes);
    FOR_LANES (lane, lanes) results[lane] = for_lane(launch, warp, in, lanes & members_of(warp, in, lane), lane);
    FOR_LANES (lane, lanes) {
        lane_write(warp, in->outputs[0], lane, results[lane].value, results[lane].tag);
        lane_write(warp, in->outputs[1], lane, truth(results[lane].predicate), 0);
    }
}

#define EXCHANGE(name)                                                                                                 \
    static Exchange name##_lane;                                                                                       \
    static void name(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {                                 \
        exchange(launch, warp, in, lanes, name##_lane);                                                                \
    }                                                                                                                  \
    static LaneResult name##_lane(Launch *launch, Warp *warp, const Instruction *in, Lanes present, unsigned lane)

typedef enum { SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_BUTTERFLY, SHUFFLE_INDEX } Shuffle;

// The third input holds the last lane that may be read, and the bits that name a lane's segment of the warp. What a
// lane gets from one that takes no part is undefined.
EXCHANGE(shfl) {
    const int own = (int)lane, distance = (int)(input_at(warp, in, 1, lane) % WARP_SIZE);
    const int limits = (int)(input_at(warp, in, 2, lane) & 0xffff), segment = limits >> 8 & 31;
    const int first = own & segment, last = first | (limits & 31 & ~segment);
    const int wanted = in->variant == SHUFFLE_UP          ? own - distance
                       : in->variant == SHUFFLE_DOWN      ? own + distance
                       : in->variant == SHUFFLE_BUTTERFLY ? own ^ distance
                                                          : first | (distance & ~segment);
    const bool valid = in->variant == SHUFFLE_UP ? wanted >= last : wanted <= last;
    const unsigned from = valid ? (unsigned)wanted : lane;
    if (!(present & lane_bit(from)))
        return (LaneResult){0, undefined_origin(launch, in, warp->first_thread + lane, NULL, 0, 0), valid};
    return (LaneResult){input_at(warp, in, 0, from), undefined_tag(launch, warp, in, in->inputs[0], from), valid};
}

static Tag any_tag(Launch *launch, Warp *warp, const Instruction *in, Lanes present) {
    const Lanes tagged = warp->marks[in->inputs[0]].tagged & present;
    return tagged ? undefined_tag(launch, warp, in, in->inputs[0], first_lane(tagged)) : 0;
}

typedef enum { VOTE_BALLOT, VOTE_ALL, VOTE_ANY, VOTE_UNIFORM } Vote;

EXCHANGE(vote) {
    (void)lane;
    const Lanes yes_votes = (lanes_where(&warp->registers[in->inputs[0]]) ^ truth(in->negated_inputs & 1)) & present;
    const bool yes = in->variant == VOTE_ANY ? yes_votes != 0
                                             : yes_votes == present || (in->variant == VOTE_UNIFORM && yes_votes == 0);
    return (LaneResult){in->variant == VOTE_BALLOT ? yes_votes : truth(yes), any_tag(launch, warp, in, present)};
}

enum { MATCH_ANY, MATCH_ALL };

EXCHANGE(match) {
    Lanes same = 0;
    FOR_LANES (other, present)
        if (input_at(warp, in, 0, other) == input_at(warp, in, 0, lane)) same |= lane_bit(other);
    return (LaneResult){in->variant == MATCH_ANY || same == present ? same : 0, any_tag(launch, warp, in, present),
                        same == present};
}

typedef enum { REDUCE_ADD, REDUCE_MIN, REDUCE_MAX, REDUCE_AND, REDUCE_OR, REDUCE_XOR } Reduction;

EXCHANGE(redux) {
    int64_t total = (int64_t)extend(input_at(warp, in, 0, lane), in->types[0]);
    FOR_LANES (other, present & ~lane_bit(lane)) {
        const int64_t value = (int64_t)extend((uint32_t)input_at(warp, in, 0, other), in->types[0]);
        const int64_t results[] = {(int64_t)((uint64_t)total + (uint64_t)value),
                                   value < total ? value : total,
                                   value > total ? value : total,
                                   total & value,
                                   total | value,
                                   total ^ value};
        total = results[in->variant];
    }
    return (LaneResult){(uint64_t)total, any_tag(launch, warp, in, present)};
}

static void activemask(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    (void)launch;
    FOR_LANES (lane, lanes) lane_write(warp, in->outputs[0], lane, lanes, 0);
}

const Form collective_forms[] = {
    {"shfl.sync.up", .execute = shfl, .variant = SHUFFLE_UP},
    {"shfl.sync.down", .execute = shfl, .variant = SHUFFLE_DOWN},
    {"shfl.sync.bfly", .execute = shfl, .variant = SHUFFLE_BUTTERFLY},
    {"shfl.sync.idx", .execute = shfl, .variant = SHUFFLE_INDEX},
    {"vote.sync.ballot", .execute = vote, .variant = VOTE_BALLOT},
    {"vote.sync.all", .execute = vote, .variant = VOTE_ALL},
    {"vote.sync.any", .execute = vote, .variant = VOTE_ANY},
    {"vote.sync.uni", .execute = vote, .variant = VOTE_UNIFORM},
    {"match.any.sync", .execute = match, .variant = MATCH_ANY},
    {"match.all.sync", .execute = match, .variant = MATCH_ALL},
    {"redux.sync.add", .execute = redux, .variant = REDUCE_ADD},
    {"redux.sync.min", .execute = redux, .variant = REDUCE_MIN},
    {"redux.sync.max", .execute = redux, .variant = REDUCE_MAX},
    {"redux.sync.and", .execute = redux, .variant = REDUCE_AND},
    {"redux.sync.or", .execute = redux, .variant = REDUCE_OR},
    {"redux.sync.xor", .execute = redux, .variant = REDUCE_XOR},
    {"activemask", .execute = activemask},
    {0},
};
