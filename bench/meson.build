# The layers, from the bottom up.
host_sources = files(
    'host/host.c',
    'host/memory.c',
    'host/parallel_for.c',
    'host/quota.c',
)

verify_sources = files(
    'verify/checksums.c',
    'verify/fixture.c',
    'verify/inputs.c',
    'verify/reference.c',
    'verify/verify.c',
)

worker_sources = files(
    'worker/buffers.c',
    'worker/cpu_backend.c',
    'worker/measure_point.c',
    'worker/measure_probe.c',
    'worker/nvml.c',
    'worker/registry.c',
    'worker/sampler.c',
    'worker/supervisor.c',
    'worker/user_kernel/error_map.c',
    'worker/user_kernel/examine.c',
    'worker/user_kernel/loaded_kernel.c',
    'worker/worker.c',
)
if has_cuda
    worker_sources += files('worker/gpu_backend.c', 'worker/gpu_clock.c', 'worker/gpu_survey.c', 'worker/gpu_timer.c')
else
    worker_sources += files('worker/no_cuda.c')
endif

subdir('user')

check_sources = files(
    'check/cases.c',
    'check/check.c',
    'check/diagnose/call.c',
    'check/diagnose/cause.c',
    'check/diagnose/symptom.c',
    'check/diagnose/values.c',
    'check/sanitizer.c',
    'check/verdict.c',
)

sweep_sources = files(
    'sweep/forecast.c',
    'sweep/inventory.c',
    'sweep/journal.c',
    'sweep/plan.c',
    'sweep/presets.c',
    'sweep/progress.c',
    'sweep/recorder.c',
    'sweep/resume.c',
    'sweep/rows.c',
    'sweep/selection.c',
    'sweep/sweep_measure.c',
    'sweep/sweep_open.c',
    'sweep/user_variants.c',
)

lab_sources = files(
    'lab/agent.c',
    'lab/board.c',
    'lab/bundle.c',
    'lab/cause.c',
    'lab/lab_open.c',
    'lab/lab_run.c',
    'lab/load.c',
    'lab/node.c',
    'lab/remote.c',
    'lab/slurm.c',
    'lab/slurm_commands.c',
    'lab/slurm_files.c',
    'lab/ssh.c',
    'lab/tail.c',
    'lab/tool.c',
)

cli_sources = lab_sources + files(
    'cli/check.c',
    'cli/compare.c',
    'cli/full_inventory.c',
    'cli/info.c',
    'cli/kernel_options.c',
    'cli/lab.c',
    'cli/list.c',
    'cli/main.c',
    'cli/options.c',
    'cli/report.c',
    'cli/run.c',
    'cli/run_options.c',
)

bench = declare_dependency(
    link_with: static_library('bench', host_sources, verify_sources, worker_sources, user_sources, check_sources,
                              sweep_sources, dependencies: [acc, cpu, kernels]),
    dependencies: [acc, cpu, kernels])
