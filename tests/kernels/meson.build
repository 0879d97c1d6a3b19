if has_cuda
    program = executable('test_old_cards', 'test_old_cards.c', dependencies: [kernels, cmocka], build_by_default: false)
    test('old_cards', program, suite: 'tuned')
    foreach name : ['same_bits', 'split_inputs']
        program = executable('test_' + name, 'test_' + name + '.c', dependencies: kernels, build_by_default: false)
        test(name, program, suite: 'gpu', is_parallel: false, timeout: 180)
    endforeach
endif

subdir('openacc')
