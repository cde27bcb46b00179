# The page's script is bundled at build time. Without Node.js, or without its packages, there is no viewer.
find_program(SAMESTEP_NPM NAMES npm.cmd npm)
find_program(SAMESTEP_NODE NAMES node nodejs)
set(modules ${PROJECT_SOURCE_DIR}/node_modules)
if(SAMESTEP_NPM AND NOT EXISTS ${modules}/three)
    set(modules ${CMAKE_CURRENT_BINARY_DIR}/node_modules)
    if(NOT EXISTS ${modules}/three)
        file(COPY ${PROJECT_SOURCE_DIR}/package.json ${PROJECT_SOURCE_DIR}/package-lock.json DESTINATION .)
        execute_process(COMMAND ${SAMESTEP_NPM} ci --omit=dev --no-audit --no-fund
            WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_QUIET TIMEOUT 300)
    endif()
endif()
if(NOT SAMESTEP_NODE OR NOT EXISTS ${modules}/three)
    message(WARNING "Node.js or its packages are missing, so the program will have no viewer")
    return()
endif()

# esbuild's installer puts the program itself in the place of its script, except on Windows.
set(esbuild ${modules}/esbuild/bin/esbuild)
if(CMAKE_HOST_WIN32)
    list(PREPEND esbuild ${SAMESTEP_NODE})
endif()
file(GLOB scripts CONFIGURE_DEPENDS web/*.ts)
add_custom_command(OUTPUT page.inc DEPENDS ${scripts} web/page.html embed.cmake COMMENT "Bundling the viewer"
    COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${modules} ${esbuild} ${CMAKE_CURRENT_SOURCE_DIR}/web/main.ts
        --bundle --minify --log-level=warning --outfile=viewer.js
    COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/web/page.html -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
add_custom_target(viewer_page DEPENDS page.inc)

add_library(samestep_viewer STATIC src/contact_log.cpp src/drawn_objects.cpp src/fact_log.cpp src/mark_log.cpp
    src/page.cpp src/particle_log.cpp src/pose_log.cpp src/recorded_frames.cpp src/things.cpp)
add_dependencies(samestep_viewer viewer_page)
samestep_configure(samestep_viewer)
target_include_directories(samestep_viewer PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(samestep_viewer INTERFACE SAMESTEP_VIEWER)
target_link_libraries(samestep_viewer PUBLIC samestep::scene samestep::replay)
