man_pages += custom_target('man_ru', input: 'gemmlab.1.in', output: 'gemmlab.1', command: [write_man_page, 'ru'],
                           install: true, install_dir: get_option('mandir') / 'ru/man1')
