# The libraries that only this module uses. cmake/dependencies.cmake has the functions, and says where a library comes from.
samestep_pin(meshoptimizer https://snapshot.debian.org/file/fb3986a35b823ef68910611ab12442c858509aaa
    881ea2cc687f1fef5ce70484e0ca6504e13856dd856677749f3763bc685956d3 meshoptimizer-0.18.tar.xz)
samestep_pin(rapidjson https://snapshot.debian.org/file/c46631b2ca2099fa4773279eaeee0f88efee4bcf
    92aa6402743012e5f2c3db17def1ff5273df4f3ca7a8f8ed9f1041d392c14ce7 rapidjson-1.1.0.tar.gz)

# Only its Unicode streams are used.
samestep_find_files(samestep_rapidjson rapidjson/encodedstream.h)
if(NOT TARGET samestep_rapidjson)
    samestep_fetch(rapidjson)
    samestep_third_party(samestep_rapidjson ${source}/include)
endif()

samestep_find_files(samestep_boost_base64 boost/archive/iterators/binary_from_base64.hpp)
if(NOT TARGET samestep_boost_base64)
    samestep_fetch(boost)
    samestep_third_party(samestep_boost_base64 ${source})
endif()

samestep_find_files(samestep_meshoptimizer meshoptimizer.h meshoptimizer)
if(NOT TARGET samestep_meshoptimizer)
    samestep_fetch(meshoptimizer)
    samestep_third_party(samestep_meshoptimizer ${source}/src
        ${source}/src/indexcodec.cpp ${source}/src/vertexcodec.cpp ${source}/src/vertexfilter.cpp)
    target_compile_definitions(samestep_meshoptimizer PRIVATE MESHOPTIMIZER_NO_SIMD)
endif()
