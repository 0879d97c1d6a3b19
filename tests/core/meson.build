test('core', executable('test_core', 'test_core.c', dependencies: [bench, cmocka], build_by_default: false),
     suite: 'unit')
test('cards', executable('test_cards', 'test_cards.c', dependencies: [core, cmocka], build_by_default: false),
     suite: 'unit')
