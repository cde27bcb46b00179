samestep_module(netsync
    SOURCES src/channel.cpp src/envelope.cpp src/guest.cpp src/guest_admission.cpp src/guest_messages.cpp
        src/handshake.cpp src/host.cpp src/host_admission.cpp src/host_desync.cpp src/host_lateness.cpp
        src/host_session.cpp src/host_takeover.cpp src/input_stream.cpp src/link.cpp src/match.cpp src/messages.cpp
        src/peer.cpp src/session.cpp src/simulated_network.cpp src/state_sender.cpp src/status.cpp src/tick_inputs.cpp src/timeline.cpp
    USES replay)

if(SAMESTEP_UDP)
    target_sources(samestep_netsync PRIVATE src/udp_address.cpp src/udp_transport.cpp)
    set_source_files_properties(src/udp_address.cpp src/udp_transport.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    # Asio comes with Boost's headers.
    target_link_libraries(samestep_netsync PRIVATE "$<$<PLATFORM_ID:Windows>:ws2_32;mswsock>")
    target_compile_definitions(samestep_netsync PUBLIC SAMESTEP_UDP PRIVATE BOOST_ALL_NO_LIB)
endif()
if(SAMESTEP_SECRETS)
    target_sources(samestep_netsync PRIVATE src/crypto_sodium.cpp)
    target_link_libraries(samestep_netsync PRIVATE samestep_sodium)
else()
    target_sources(samestep_netsync PRIVATE src/crypto_plain.cpp)
endif()
