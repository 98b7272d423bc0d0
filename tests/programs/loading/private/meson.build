test_programs += shared_module('private', 'private.c')
