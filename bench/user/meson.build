# compile/module_text.c expects these in this order.
glue = custom_target('glue', input: files('../../core/types.h', '../worker/protocol/module.h', 'compile/glue.inc',
                                          'compile/glue_c.inc', 'compile/glue_cpp.inc', 'compile/glue.cuh',
                                          'compile/glue_numba.cuh'),
                     output: 'glue.c', command: [embed, 'glue_files', meson.project_source_root(), '@INPUT@'])

numba_package = files(
    'describe_script/__init__.py', 'describe_script/__main__.py', 'describe_script/answer.py',
    'describe_script/compiler.py', 'describe_script/findings.py', 'describe_script/function.py',
    'describe_script/gpu.py', 'describe_script/libraries.py', 'describe_script/signature.py',
    'describe_script/stubs.py', 'describe_script/watcher.py',
)
numba_text = custom_target('numba_text', input: numba_package, output: 'numba_text.c',
                           command: [embed, 'numba_files', meson.project_source_root(), '@INPUT@'])

user_sources = [glibc_header, glue, numba_text, runtime_text] + files(
    'call.c', 'compile/cache.c', 'compile/compiler.c', 'compile/extras.c', 'compile/failure.c', 'compile/module_text.c',
    'compile/nvcc.c', 'compile/rewrite.c', 'compile/simulator_runtime.c', 'compile/stand_ins.c', 'compile/tool.c',
    'compile/toolchain.c', 'context.c', 'host_calls.c', 'host_run.c', 'infer/args.c', 'infer/attempts.c',
    'infer/candidates.c', 'infer/entry_point.c', 'infer/forms.c', 'infer/grid_size.c', 'infer/infer.c',
    'infer/inferred_call.c', 'infer/integers.c', 'infer/invented.c', 'infer/launches.c', 'infer/members.c',
    'infer/names.c', 'infer/own_launch.c', 'infer/roles.c', 'infer/rule_out.c', 'infer/search.c', 'infer/seen_launch.c',
    'infer/sizes.c', 'infer/stages.c', 'inspect.c', 'kernel_file.c', 'load.c', 'modules.c', 'obstacle.c', 'program.c',
    'run.c', 'scan/dependencies.c', 'scan/expression.c', 'scan/launch_site.c', 'scan/macros.c', 'scan/name_index.c',
    'scan/outline.c', 'scan/resolve.c', 'scan/slots.c', 'scan/source.c', 'scan/structs.c', 'scan/tokens.c',
    'scan/traits.c', 'scan/uses.c', 'script.c', 'script_answer.c', 'simulate.c', 'storage.c', 'user_kernel.c',
)

