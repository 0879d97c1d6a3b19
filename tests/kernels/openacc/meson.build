# The loops run on the host wherever the compiler knows the directives, with or without offloading. Sanitizers cannot
# instrument a region, so they get the same loops with the directives ignored.
on_host = get_option('b_sanitize') == 'none' ? ['-fopenacc', '-foffload=disable'] : ['-Wno-unknown-pragmas']
if cc.get_id() == 'gcc' and cc.has_header('openacc.h')
    foreach type : type_sets['FLOATS']
        program = executable('test_loops_' + type, 'test_loops.c', openacc_sources['acc'], openacc_shared_sources,
                             c_args: on_host + ['-DNUMBER_TYPE=' + type], link_args: on_host,
                             dependencies: [cpu, cmocka], build_by_default: false)
        test('loops_' + type, program, suite: 'acc', env: {'ACC_DEVICE_TYPE': 'host'}, timeout: 180)
    endforeach
endif

if not has_openacc
    subdir_done()
endif

plant_fallback = shared_module('plant_fallback', 'plant_fallback.c', dependencies: core, build_by_default: false)
test('module', python, args: files('test_module.py'), suite: 'acc', depends: [gemmlab, modules, plant_fallback],
     env: test_environment + {'MODULE_FOLDER': module_folder_from_program})

example = executable('example', '../../../kernels/openacc/example.c', c_args: openacc_arguments, link_args: openacc_flags,
                     dependencies: [cuda_runtime, linked_cublas], build_rpath: cuda_libraries,
                     override_options: openacc_options, build_by_default: false)
test('openacc', python, args: files('test_gpu.py'), suite: 'gpu', depends: [gemmlab, modules, example],
     env: test_environment, is_parallel: false, timeout: 600)
