test('quota', executable('test_quota', 'test_quota.c', dependencies: [bench, cmocka], build_by_default: false),
     suite: 'unit')
