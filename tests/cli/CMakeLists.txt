graze_add_program_tests(cli
  collide.test.mjs
  compare.test.mjs
  info.test.mjs
  output_files.test.mjs
  program.test.mjs
  scripts.test.mjs)
