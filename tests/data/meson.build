foreach name : ['demo', 'install']
  test(name, test_python,
    args: [files('test_' + name + '.py'), '-v'],
    env: test_env,
    timeout: 600,
  )
endforeach
