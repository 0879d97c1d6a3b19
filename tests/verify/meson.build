test('verify', executable('test_verify', 'test_verify.c', dependencies: [bench, cmocka], build_by_default: false),
     suite: 'unit', timeout: 300)
