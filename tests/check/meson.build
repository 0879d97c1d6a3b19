foreach name : ['c', 'race', 'toolkit']
    test(name, python, args: files('test_' + name + '.py'), env: test_environment, depends: gemmlab, suite: 'check',
         timeout: 300)
endforeach

test('scanner', executable('test_scanner', 'test_scanner.c', 'fuzz_scanner.c', dependencies: [bench, cmocka]),
     args: meson.current_source_dir() / 'cases', suite: 'check', timeout: 180)
test('calls', executable('test_calls', 'test_calls.c', dependencies: [bench, cmocka]), suite: 'check')

if cc.get_id() == 'clang' and get_option('b_sanitize') != 'none'
    executable('fuzz_scanner', 'fuzz_scanner.c', dependencies: bench, link_args: '-fsanitize=fuzzer',
               build_by_default: false)
endif
