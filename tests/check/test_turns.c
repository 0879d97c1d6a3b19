// How parallel jobs share a GPU, with a stand-in for their workers.
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/check/jobs.h"
#include "bench/user/context.h"
#include "tests/unit.h"

enum { JOBS = 3, STEP_MICROSECONDS = 1000 };

// The linker's --wrap sends every call of these functions here.
__typeof__(supervisor_ask) fake_ask __asm__("__wrap_supervisor_ask");
__typeof__(supervisor_dismiss) fake_dismiss __asm__("__wrap_supervisor_dismiss");

// All jobs see one.
typedef struct {
    Request request;
    ExitStatus failure; // with which every request ends
    int steps;          // for which a worker waits for another to start
    atomic_int workers; // that have started, and have not been dismissed
    atomic_bool overlapped;
    atomic_int failed, aborted;
} Scene;

static Scene *scene;

RequestStatus fake_ask(Supervisor *supervisor, WorkerKind kind, const Request *request, double timeout, Reply *reply) {
    (void)kind, (void)request, (void)timeout;
    supervisor->worker = 1;
    if (scene->workers++ > 0) scene->overlapped = true;
    reply->error = (Error){.status = scene->failure};
    return REQUEST_FAILED;
}

void fake_dismiss(Supervisor *supervisor) {
    if (!supervisor->worker) return;
    for (int step = 0; step < scene->steps && !scene->overlapped; step++) usleep(STEP_MICROSECONDS);
    scene->workers--;
    supervisor->worker = 0;
}

// The second request is made alone, as a timed one is.
static bool run_job(void *own, size_t job, int turns, void *result, Error *error) {
    (void)own, (void)job, (void)result, (void)error;
    Supervisor supervisor = {0};
    CheckContext context = context_open(&supervisor, 0, 0);
    context.turns = turns;
    for (int alone = 0; alone < 2; alone++) {
        Reply reply;
        context_take_turn(&context, alone);
        const RequestStatus status = context_ask(&context, &scene->request, &reply);
        scene->failed += status == REQUEST_FAILED;
        scene->aborted += status == REQUEST_ABORTED;
    }
    context_close(&context);
    return true;
}

static bool finish_job(void *own, size_t job, const void *result, Error *error) {
    (void)own, (void)job, (void)result, (void)error;
    return true;
}

static void play(Device device, bool is_simulated, ExitStatus failure, int steps) {
    scene = mmap(NULL, sizeof *scene, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(scene, MAP_FAILED);
    scene->request = (Request){REQUEST_EXAMINE, {.device = device}, .invocation.is_simulated = is_simulated};
    scene->failure = failure;
    scene->steps = steps;
    assert_true(jobs_run(&(Jobs){JOBS, JOBS, 0, NULL, run_job, finish_job}, &(Error){0}));
}

TEST(a_crashed_worker_is_gone_before_another_job_uses_the_gpu) {
    play(DEVICE_GPU, false, EXIT_INTERNAL, 100);
    assert_false(scene->overlapped);
    assert_int_equal(scene->failed, 2 * JOBS);
}

TEST(the_simulator_and_the_cpu_are_used_side_by_side) {
    play(DEVICE_GPU, true, EXIT_INTERNAL, 10000);
    assert_true(scene->overlapped);
    play(DEVICE_CPU, false, EXIT_INTERNAL, 10000);
    assert_true(scene->overlapped);
}

TEST(a_gpu_that_cannot_be_started_is_no_crash_of_the_code) {
    play(DEVICE_GPU, false, EXIT_MISSING, 0);
    assert_int_equal(scene->aborted, 2 * JOBS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crashed_worker_is_gone_before_another_job_uses_the_gpu),
        cmocka_unit_test(the_simulator_and_the_cpu_are_used_side_by_side),
        cmocka_unit_test(a_gpu_that_cannot_be_started_is_no_crash_of_the_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
