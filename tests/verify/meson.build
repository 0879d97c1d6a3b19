foreach name : ['products', 'precision', 'narrow_types', 'operations']
    program = executable('test_' + name, 'test_' + name + '.c', 'cases.c', dependencies: [bench, cmocka],
                         build_by_default: false)
    test('verify_' + name, program, suite: 'unit', timeout: 300)
endforeach
