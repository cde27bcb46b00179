samestep_module(netsync
    SOURCES src/channel.cpp src/envelope.cpp src/guest.cpp src/host.cpp src/host_admission.cpp src/host_desync.cpp
        src/input_stream.cpp src/link.cpp src/match.cpp src/messages.cpp src/peer.cpp src/simulated_network.cpp
        src/timeline.cpp
    USES replay)

if(SAMESTEP_UDP)
    target_sources(samestep_netsync PRIVATE src/crypto_sodium.cpp src/udp_transport.cpp)
    set_source_files_properties(src/udp_transport.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_link_libraries(samestep_netsync PRIVATE samestep_enet samestep_sodium "$<$<PLATFORM_ID:Windows>:ws2_32;winmm>")
    target_compile_definitions(samestep_netsync PUBLIC SAMESTEP_UDP)
else()
    target_sources(samestep_netsync PRIVATE src/crypto_plain.cpp)
endif()
