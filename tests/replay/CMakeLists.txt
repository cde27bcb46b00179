samestep_test(replay
    SOURCES diff_test.cpp format_test.cpp game_state_test.cpp playback_test.cpp recorder_test.cpp
        sync_test_test.cpp
    LIBRARIES samestep::replay)
