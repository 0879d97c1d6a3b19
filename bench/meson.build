# The layers, from the bottom up.
host_sources = files(
    'host/host.c', 'host/hybrid_cpu.c', 'host/memory.c', 'host/parallel_for.c', 'host/quota.c',
)

verify_sources = files(
    'verify/checksums.c', 'verify/fixture.c', 'verify/inputs.c', 'verify/reference.c', 'verify/verify.c',
)

worker_sources = files(
    'worker/device/cpu_backend.c', 'worker/device/nvml.c', 'worker/device/sim_backend.c', 'worker/measure/buffers.c',
    'worker/measure/measure_point.c', 'worker/measure/measure_probe.c', 'worker/measure/profile_point.c',
    'worker/measure/sampler.c', 'worker/measure/storage.c', 'worker/measure/worker.c', 'worker/protocol/registry.c',
    'worker/serve.c', 'worker/supervisor.c', 'worker/user_kernel/error_map.c', 'worker/user_kernel/examination.c',
    'worker/user_kernel/examine.c', 'worker/user_kernel/loaded_kernel.c', 'worker/user_kernel/product_search.c',
    'worker/user_kernel/serve.c', 'worker/user_kernel/simulation.c', 'worker/user_kernel/traced_operands.c',
    'worker/user_kernel/watch.c',
)
if has_cuda
    worker_sources += files('worker/device/gpu_backend.c', 'worker/device/gpu_clock.c', 'worker/device/gpu_survey.c',
                            'worker/device/gpu_timer.c')
else
    worker_sources += files('worker/device/no_cuda.c')
endif

subdir('user')

explain_sources = files(
    'explain/advice.c', 'explain/bottlenecks.c', 'explain/explain.c', 'explain/explanation.c', 'explain/listing.c',
    'explain/pictures.c', 'explain/profiling.c', 'explain/summary.c', 'explain/table.c',
)

check_sources = files(
    'check/check.c', 'check/diagnose/by_findings.c', 'check/diagnose/by_launch.c', 'check/diagnose/by_output.c',
    'check/diagnose/by_terms.c', 'check/diagnose/by_trace.c', 'check/diagnose/call.c', 'check/diagnose/diagnosis.c',
    'check/diagnose/faults.c', 'check/diagnose/host_code.c', 'check/diagnose/places.c', 'check/diagnose/script.c',
    'check/diagnose/symptom.c', 'check/diagnose/values.c', 'check/jobs.c', 'check/timing.c', 'check/verdict/audit.c',
    'check/verdict/cases.c', 'check/verdict/host_code.c', 'check/verdict/judge.c', 'check/verdict/later_launches.c',
    'check/verdict/limits.c', 'check/verdict/trial.c', 'check/verdict/verdict.c',
)

sweep_sources = files(
    'sweep/batch.c', 'sweep/counters.c', 'sweep/forecast.c', 'sweep/inventory.c', 'sweep/journal.c', 'sweep/plan.c',
    'sweep/presets.c', 'sweep/progress.c', 'sweep/recorder.c', 'sweep/resume.c', 'sweep/rows.c', 'sweep/selection.c',
    'sweep/sweep_measure.c', 'sweep/sweep_open.c', 'sweep/user_variants.c',
)

lab_sources = files(
    'lab/agent.c', 'lab/board.c', 'lab/bundle.c', 'lab/cause.c', 'lab/lab.c', 'lab/lab_open.c', 'lab/lab_run.c',
    'lab/load.c', 'lab/node.c', 'lab/remote.c', 'lab/slurm.c', 'lab/slurm_commands.c', 'lab/slurm_files.c', 'lab/ssh.c',
    'lab/tail.c', 'lab/tool.c',
)

cli_sources = lab_sources + files(
    'cli/check.c', 'cli/check_options.c', 'cli/compare.c', 'cli/explain.c', 'cli/info.c', 'cli/kernel_options.c',
    'cli/lab.c', 'cli/list.c', 'cli/main.c', 'cli/options.c', 'cli/report.c', 'cli/run.c', 'cli/run_options.c',
    'cli/study_options.c',
)

bench = declare_dependency(
    link_with: static_library('bench', host_sources, verify_sources, worker_sources, user_sources, explain_sources,
                              check_sources, sweep_sources, dependencies: [acc, cpu, kernels, sim]),
    dependencies: [acc, cpu, kernels, sim])
