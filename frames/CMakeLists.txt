samestep_module(frames SOURCES src/debug_draw.cpp src/frame_driver.cpp src/matrix_batch.cpp src/tracker.cpp USES core)
