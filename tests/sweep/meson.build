if has_cuda
    wrapped = ['supervisor_ask', 'cudaGetDevice', 'cudaGetDeviceProperties', 'cudaGetDeviceProperties_v2',
               'cudaFuncGetAttributes', 'cudaDeviceGetAttribute']
    program = executable('gemmlab_with_fake_card', 'fake_card.c', objects: gemmlab.extract_all_objects(recursive: false),
                         dependencies: [acc, bench, report], link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
                         build_by_default: false)
    test('consumer_cards', python, args: files('test_consumer_cards.py'), suite: 'cli', depends: program,
         env: test_environment + {'GEMMLAB': program.full_path()}, timeout: 180)
endif
