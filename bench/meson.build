worker_sources = files(
    'worker/buffers.c',
    'worker/checksums.c',
    'worker/cpu_backend.c',
    'worker/crew.c',
    'worker/fixture.c',
    'worker/guest/examine.c',
    'worker/guest/guest.c',
    'worker/guest/portrait.c',
    'worker/host_memory.c',
    'worker/inputs.c',
    'worker/measure_point.c',
    'worker/measure_probe.c',
    'worker/nvml.c',
    'worker/quota.c',
    'worker/reference.c',
    'worker/registry.c',
    'worker/sampler.c',
    'worker/verify.c',
    'worker/worker.c',
)
if has_cuda
    worker_sources += files('worker/gpu_backend.c', 'worker/gpu_clock.c', 'worker/gpu_survey.c', 'worker/gpu_timer.c')
else
    worker_sources += files('worker/no_cuda.c')
endif

sweep_sources = files(
    'sweep/entrants.c',
    'sweep/forecast.c',
    'sweep/host.c',
    'sweep/inventory.c',
    'sweep/journal.c',
    'sweep/plan.c',
    'sweep/presets.c',
    'sweep/progress.c',
    'sweep/recorder.c',
    'sweep/resume.c',
    'sweep/rows.c',
    'sweep/selection.c',
    'sweep/supervisor.c',
    'sweep/sweep_measure.c',
    'sweep/sweep_open.c',
)

subdir('check')

lab_sources = files(
    'lab/agent.c',
    'lab/board.c',
    'lab/cause.c',
    'lab/lab_open.c',
    'lab/lab_run.c',
    'lab/load.c',
    'lab/node.c',
    'lab/parcel.c',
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
    'cli/info.c',
    'cli/kernel_options.c',
    'cli/lab.c',
    'cli/list.c',
    'cli/look_around.c',
    'cli/main.c',
    'cli/options.c',
    'cli/report.c',
    'cli/run.c',
    'cli/run_options.c',
)

bench = declare_dependency(
    link_with: static_library('bench', worker_sources, sweep_sources, check_sources,
                              dependencies: [acc, cpu, kernels]),
    dependencies: [acc, cpu, kernels])
