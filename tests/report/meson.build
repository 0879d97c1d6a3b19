foreach name : ['reader', 'closing_table', 'looks']
    test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [report, cmocka]), suite: 'report')
endforeach

foreach name : ['files', 'findings', 'study', 'rivals', 'output', 'machines', 'released']
    test(name, python, args: files('test_' + name + '.py'), env: test_environment, depends: gemmlab, suite: 'report',
         timeout: 180)
endforeach

if cc.get_id() == 'clang' and get_option('b_sanitize') != 'none'
    executable('fuzz_reader', 'fuzz_reader.c', dependencies: report, link_args: '-fsanitize=fuzzer',
               build_by_default: false)
endif
