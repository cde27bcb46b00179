# The libraries that only this module uses. cmake/dependencies.cmake has the functions, and says where a library comes from.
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
