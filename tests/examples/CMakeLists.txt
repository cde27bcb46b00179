# Each example checks its own result.
add_test(NAME examples.TheMagnetLiftsANail COMMAND magnet magnet.ssr)
add_test(NAME examples.TheProgramVerifiesTheMagnetsReplay COMMAND samestep verify magnet.ssr)
set_tests_properties(examples.TheMagnetLiftsANail PROPERTIES FIXTURES_SETUP magnet)
set_tests_properties(examples.TheProgramVerifiesTheMagnetsReplay PROPERTIES FIXTURES_REQUIRED magnet)
if(TARGET bounce)
    add_test(NAME examples.TheCProgramRollsBackAndVerifies COMMAND bounce)
endif()

add_test(NAME examples.BotsPlayCarFootball COMMAND football --seconds 30 --record football.ssr)
add_test(NAME examples.TheProgramVerifiesTheFootballReplay COMMAND samestep verify football.ssr)
set_tests_properties(examples.BotsPlayCarFootball PROPERTIES FIXTURES_SETUP football)
set_tests_properties(examples.TheProgramVerifiesTheFootballReplay PROPERTIES FIXTURES_REQUIRED football)
samestep_test(football SOURCES football_test.cpp LIBRARIES samestep::netsync)
