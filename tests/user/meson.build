test('preprocessor', python, args: files('test_preprocessor.py'), env: test_environment, depends: gemmlab,
     suite: 'check', timeout: 300)
test('scanner', executable('test_scanner', 'test_scanner.c', 'fuzz_scanner.c', dependencies: [bench, cmocka]),
     args: meson.current_source_dir() / '../check/cases', suite: 'check', timeout: 180)

if cc.get_id() == 'clang' and get_option('b_sanitize') != 'none'
    executable('fuzz_scanner', 'fuzz_scanner.c', dependencies: bench, link_args: '-fsanitize=fuzzer',
               build_by_default: false)
endif
test('nvcc_flags', executable('test_nvcc', 'test_nvcc.c', dependencies: [bench, cmocka], build_by_default: false),
     suite: 'check')
