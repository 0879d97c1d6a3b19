catalogues = []
foreach folder : ['check', 'cli', 'core', 'explain', 'cpu', 'kernels', 'lab', 'report', 'sweep', 'user', 'worker']
    catalogues += files('ru' / folder + '.po')
endforeach
catalogue = custom_target('catalogue', input: catalogues, output: 'catalogue.c',
                          command: [find_program('../../tools/catalogue.py'), '@OUTPUT@', '@INPUT@'])
