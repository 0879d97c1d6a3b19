"""A file's `main`, run against the simulator: what is taken from it, and the faults around a kernel."""

from check_support import CudaTest, kernel, main_with_nvcc

LAUNCH = "multiply<<<dim3((n + 7) / 8, (n + 7) / 8), dim3(8, 8)>>>(a, b, c, n);"
STEPS = {
    "size": "int n = 24;",
    "host": "size_t bytes = n * n * sizeof(float); float *host = (float *)calloc(1, bytes), *a, *b, *c;",
    "allocate": "cudaMalloc(&a, bytes); cudaMalloc(&b, bytes); cudaMalloc(&c, bytes);",
    "upload_a": "cudaMemcpy(a, host, bytes, cudaMemcpyHostToDevice);",
    "upload_b": "cudaMemcpy(b, host, bytes, cudaMemcpyHostToDevice);",
    "launch": LAUNCH,
    "download": "cudaMemcpy(host, c, bytes, cudaMemcpyDeviceToHost);",
    "end": "return 0;",
}


def whole_program(**steps):
    """A right program with a line for each step, of which some are replaced."""
    return kernel() + "int main(int argc, char **argv) {\n" + "\n".join({**STEPS, **steps}.values()) + "\n}\n"


def cited(step):
    return rf"\(mine\.cu:{whole_program().splitlines().index(STEPS[step]) + 1}\)"


class HostCode(CudaTest):
    def fault(self, pattern, step, **steps):
        self.verdict(whole_program(**steps), "wrong (host-code)", f"Cause: {pattern}.*{cited(step)}",
                     "The kernel itself is right", options="--size 24")

    def test_a_buffer_too_small(self):
        self.fault("the buffer for C has 576 bytes, and needs 2304", "allocate",
                   allocate=STEPS["allocate"].replace("&c, bytes", "&c, n * n"))

    def test_a_copy_the_wrong_way(self):
        self.fault("a copy fails", "download", download="cudaMemcpy(c, host, bytes, cudaMemcpyDeviceToHost);")

    def test_a_copy_never_made(self):
        self.fault("B is never uploaded", "launch", upload_b="")
        self.fault("C is never copied back", "launch", download="")

    def test_the_host_reads_the_device_s_memory(self):
        self.fault("the host follows a pointer into the GPU's memory", "download", download='printf("%f", c[3]);')

    def test_grid_and_block_exchanged(self):
        self.verdict(whole_program(size="int n = 640;", launch="multiply<<<dim3(16, 16), dim3((n + 15) / 16, "
                                                               "(n + 15) / 16)>>>(a, b, c, n);"),
                     "wrong (host-code)", f"the grid and the block are exchanged {cited('launch')}")

    def test_rows_that_are_all_uploaded_to_one_place(self):
        self.fault("only 96 of the 2304 bytes of A", "upload_a", upload_a="for (int i = 0; i < n; i++) "
                   "cudaMemcpy(a, host + i * n, n * sizeof(float), cudaMemcpyHostToDevice);")

    def test_a_size_that_the_buffers_do_not_have(self):
        self.fault("the launch passes the size 576, and its buffers are for 24", "launch",
                   launch=LAUNCH.replace("c, n)", "c, n * n)"))

    def test_a_last_launch_that_spoils_the_output(self):
        self.fault("this last launch", "download",
                   download=f"cudaMemset(c, 0, bytes); multiply<<<1, 16>>>(a, b, c, n); {STEPS['download']}")

    def test_a_glance_at_the_output_is_only_warned_of(self):
        self.verdict(whole_program(download=STEPS["download"].replace("bytes", "sizeof(float)"), end="getch();"),
                     "correct", f"Warning: only 4 of the output's 2304 bytes.*{cited('download')}", options="--size 24")

    def test_no_main_leaves_it_out(self):
        self.verdict(whole_program(upload_b=""), "correct", options="--no-main --size 24")


class Watching(CudaTest):
    def test_a_launch_that_only_a_run_can_tell(self):
        text = whole_program(size="int n = atoi(argv[1]), side = 1; while (side * 4 < n) side++;",
                             launch="multiply<<<dim3(n / side, n / side), dim3(side, side)>>>(a, b, c, n);")
        self.verdict(text, "correct", "blocks of 6x6", options="--argv 24")
        self.verdict(text, "wrong (unwritten)", "the grid is 3x3, and the output needs 4x4", options="--argv 25")
        self.verdict(text, "correct (launch-not-tested)", "stopped early", "--argv")

    def test_main_changes_nothing_outside_its_folder_and_never_waits(self):
        end = f'fopen("left.txt", "w"); system("touch {self.folder}/shell.txt"); getchar(); return 0;'
        self.verdict(whole_program(end=end), "correct", options="--size 24")
        self.assertEqual(list(self.folder.rglob("*.txt")), [])

    def test_a_kernel_that_takes_its_rows_from_the_grid_is_not_blamed(self):
        self.verdict("""__global__ void rows(const float *a, const float *x, float *y, int n) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += a[blockIdx.x * n + j] * x[j];
    y[blockIdx.x] = sum;
}
int main() {
    float *a, *x, *y;
    cudaMalloc(&a, 30 * 100 * 4), cudaMalloc(&x, 100 * 4), cudaMalloc(&y, 30 * 4);
    rows<<<30, 1>>>(a, x, y, 100);
}""", "correct (launch-not-tested)", options="--op gemv")

    def test_a_main_that_never_ends(self):
        self.verdict(whole_program(end="for (volatile int on = 1; on;) {}"), "correct", "stopped early",
                     options="--size 24")


if __name__ == "__main__":
    main_with_nvcc()
