foreach name : ['demo', 'docs', 'install']
  test(name, test_python,
    args: [files('test_' + name + '.py'), '-v'],
    env: test_env,
    timeout: 600,
  )
endforeach
