samestep_test(netsync
    SOURCES desync_test.cpp events_test.cpp example_test.cpp governor_test.cpp hostile_test.cpp joining_test.cpp
        lateness_test.cpp migration_test.cpp playing_test.cpp seeded_matches_test.cpp session_test.cpp table.cpp wire_test.cpp
    LIBRARIES samestep::netsync)

find_package(Python3 COMPONENTS Interpreter)
if(SAMESTEP_UDP AND Python3_FOUND AND NOT SAMESTEP_ONLY_TESTS)
    set(script Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/loopback.py)
    add_test(NAME netsync.Loopback.PeersEndOnTheHashOfRun COMMAND ${script} peers $<TARGET_FILE:samestep> $<TARGET_FILE:samestep>)
    add_test(NAME netsync.Loopback.PeersReportADesyncAndRefuseAnotherScript COMMAND ${script} faults $<TARGET_FILE:samestep>)
endif()
if(TARGET kickabout AND Python3_FOUND)
    add_test(NAME netsync.Loopback.TheExampleGamePlaysOfflineAndOnline
        COMMAND ${script} game $<TARGET_FILE:samestep> $<TARGET_FILE:kickabout>)
endif()
