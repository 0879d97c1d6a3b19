foreach type : type_sets['FLOATS_AND_I32']
    arguments = ['-DNUMBER_TYPE=' + type] + (type in type_sets['FLOATS'] ? ['-DHAS_EVERY_OPERATION'] : [])
    program = executable('test_cpu_paths_' + type, 'test_cpu_paths.c', c_args: arguments, dependencies: [cpu, cmocka],
                         build_by_default: false)
    test('cpu_paths_' + type, program, suite: 'tuned', timeout: 180)
endforeach

test('paths', python, args: files('test_paths.py'), suite: 'tuned', depends: gemmlab, env: test_environment,
     timeout: 300)
test('cpu_operations', python, args: files('test_operations.py'), suite: 'tuned', depends: gemmlab,
     env: test_environment, timeout: 180)
if has_openblas
    test('openblas', python, args: files('test_openblas.py'), suite: 'cli', depends: gemmlab, env: test_environment)
endif
