graze_add_program_tests(viewer pages.test.mjs)

find_program(GRAZE_CHROMIUM NAMES chromium chromium-browser google-chrome)
if(TEST viewer.pages)
  set_property(TEST viewer.pages APPEND PROPERTY ENVIRONMENT GRAZE_CHROMIUM=${GRAZE_CHROMIUM})
  if(NOT GRAZE_CHROMIUM)
    set_property(TEST viewer.pages PROPERTY DISABLED ON)
  endif()
endif()
