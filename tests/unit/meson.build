foreach name : ['core', 'quota', 'verify']
    program = executable('test_' + name, 'test_' + name + '.c', dependencies: [bench, cmocka], build_by_default: false)
    test(name, program, suite: 'unit', timeout: 300)
endforeach
