graze_add_program_tests(cli
  collide.test.mjs
  info.test.mjs
  program.test.mjs
  scripts.test.mjs)
