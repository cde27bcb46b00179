samestep_module(replay
    SOURCES src/chunk.cpp src/compression.cpp src/diff.cpp src/entry.cpp src/file.cpp src/journal.cpp src/playback.cpp
        src/cause.cpp src/evidence.cpp src/lenient_playback.cpp
        src/recorder.cpp src/replay.cpp src/sync_test.cpp src/trim.cpp src/writer.cpp
    USES core
    LIBRARIES samestep_zstd)
