sim_sources = files(
    'checkers/access.c', 'checkers/findings.c', 'checkers/races.c', 'checkers/undefined.c', 'host/library.c',
    'host/log.c', 'host/modules.c', 'host/occupancy.c', 'host/profile.c', 'host/simulator.c', 'host/trace.c',
    'host/transfers.c', 'instructions/async_copy.c', 'instructions/atomic.c', 'instructions/call.c',
    'instructions/collective.c', 'instructions/control.c', 'instructions/conversion.c', 'instructions/float.c',
    'instructions/half.c', 'instructions/integer.c', 'instructions/matrix.c', 'instructions/memory.c',
    'instructions/system_calls.c', 'instructions/table.c', 'link/linker.c', 'link/operands.c', 'link/variables.c',
    'machine/formats.c', 'machine/kernel.c', 'machine/memory.c', 'machine/warp.c', 'profile/counters.c',
    'profile/dataflow.c', 'profile/joins.c', 'profile/transactions.c', 'ptx/fatbin.c', 'ptx/lexer.c', 'ptx/module.c',
    'ptx/parser.c', 'ptx/types.c', 'run/block.c', 'run/grid.c', 'run/profiled_grid.c', 'run/step.c', 'trace/graph.c',
)

# The first makes the compiler respect the rounding modes; without the second, it would not take a vector's square root.
sim = declare_dependency(
    link_whole: static_library('sim', sim_sources, c_args: ['-frounding-math', '-fno-math-errno', '-ffp-contract=off'], dependencies: core),
    link_args: '-Wl,--dynamic-list=' + meson.current_source_dir() / 'exports.list',
    dependencies: core)

# The stand-in for cudart is compiled where it is used, so the program carries its text.
runtime_sources = files('runtime/cublas.c', 'runtime/device.c', 'runtime/errors.c', 'runtime/launches.c',
                        'runtime/memory.c', 'runtime/streams.c', 'runtime/system.c')
runtime_headers = files('runtime/include/cublas_v2.h', 'simulator.h', 'runtime/runtime.h')
runtime_text = custom_target('runtime_text', input: [runtime_headers, runtime_sources], output: 'runtime_text.c',
                             command: [embed, 'simulator_runtime_files', meson.project_source_root(), '@INPUT@'])
