# Each example checks its own result.
add_test(NAME examples.TheMagnetLiftsANail COMMAND magnet magnet.ssr)
add_test(NAME examples.TheProgramVerifiesTheMagnetsReplay COMMAND samestep verify magnet.ssr)
set_tests_properties(examples.TheMagnetLiftsANail PROPERTIES FIXTURES_SETUP magnet)
set_tests_properties(examples.TheProgramVerifiesTheMagnetsReplay PROPERTIES FIXTURES_REQUIRED magnet)
if(TARGET bounce)
    add_test(NAME examples.TheCProgramRollsBackAndVerifies COMMAND bounce)
endif()
