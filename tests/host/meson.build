foreach name : ['hybrid_cpu', 'quota']
    program = executable('test_' + name, 'test_' + name + '.c', dependencies: [bench, cmocka], build_by_default: false)
    test(name, program, suite: 'unit')
endforeach
