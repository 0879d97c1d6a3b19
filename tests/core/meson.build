foreach name : ['core', 'cards', 'formats']
    program = executable('test_' + name, 'test_' + name + '.c', dependencies: [core, cmocka], build_by_default: false)
    test(name, program, suite: 'unit')
endforeach
