test('parser', executable('test_parser', 'test_parser.c', 'fuzz_parser.c', dependencies: [sim, cmocka]),
     args: files('programs/seed.ptx'), suite: 'sim', timeout: 180)
if cc.get_id() == 'clang' and get_option('b_sanitize') != 'none'
    executable('fuzz_parser', 'fuzz_parser.c', dependencies: sim, link_args: '-fsanitize=fuzzer', build_by_default: false)
endif

programs_simulated = []
programs_on_card = []
if not has_cuda
    subdir_done()
endif

# Each program is compiled once, to the PTX that the simulator runs, and linked to the stand-in and to the real cudart.
programs = {
    'instructions': custom_target('instructions.cu', input: 'instruction_forms.py', output: 'instructions.cu',
                                  command: [python, '@INPUT@', '@OUTPUT@']),
    'kernels': 'programs/kernels.cu',
    'runtime': 'programs/runtime.cu',
}

foreach name, source : programs
    object = custom_target(name + '.o', input: source, output: name + '.o', depfile: name + '.o.d',
                           command: [nvcc, '-gencode=arch=compute_80,code=compute_80', '-Xfatbin=-compress=false',
                                     nvcc_options])
    programs_simulated += executable(name + '_simulated', object, link_language: 'c', link_whole: stand_in_runtime,
                                     dependencies: sim, build_by_default: false)
    programs_on_card += executable(name + '_on_card', object, link_language: 'c', build_by_default: false,
                                   build_rpath: cuda_libraries, dependencies: [cuda_runtime, linked_cublas])
endforeach

simulate_variant = executable('simulate_variant', 'simulate_variant.c', dependencies: bench, build_by_default: false)
simulator_environment = test_environment + {'NVCC': '\t'.join(nvcc)}
foreach name : ['recorded', 'variants']
    test(name, python, args: files('test_' + name + '.py'), suite: 'sim', env: simulator_environment, timeout: 600,
         depends: [programs_simulated, simulate_variant, simulated_variants])
endforeach
benchmark('simulator', python, args: files('benchmark.py'), env: test_environment,
          depends: [simulate_variant, simulated_variants])
