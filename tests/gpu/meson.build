gpu_plugins = []
if has_cuda
    object = custom_target('plant_gpu.o', input: 'plant_gpu.cu', output: 'plant_gpu.o', depfile: 'plant_gpu.o.d',
                           command: nvcc_command)
    gpu_plugins += shared_module('plant_gpu', object, link_language: 'c', dependencies: [core, cuda_runtime],
                                 build_by_default: false)
    test('clock', executable('test_clock', 'test_clock.c', dependencies: bench, build_by_default: false), suite: 'gpu',
         is_parallel: false)
endif

on_gpu = test_environment + {'GEMMLAB_TEST_ON_GPU': '1'}

foreach name : ['kernels', 'tensor', 'measuring', 'huge', 'race', 'sanitizers', 'simulator', 'explain', 'counters']
    test(name, python, args: files('test_' + name + '.py'), suite: 'gpu', env: on_gpu,
         depends: [gemmlab, modules, gpu_plugins, programs_on_card, programs_simulated], is_parallel: false, timeout: 1200)
endforeach

foreach name : ['cases', 'cuda', 'faults', 'numba', 'operations', 'watching']
    test(name, python, args: check_tests[name], suite: 'gpu', env: on_gpu, depends: gemmlab, is_parallel: false,
         timeout: 1200)
endforeach
