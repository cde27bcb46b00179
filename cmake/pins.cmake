# The archive of each library, for where it is not installed. A download with another checksum is refused.

# samestep_pin(NAME URL SHA256 [FILE_NAME]) needs the last for an address that does not end in the archive's type.
function(samestep_pin name url sha256)
    list(TRANSFORM ARGN PREPEND "DOWNLOAD_NAME;")
    set_property(GLOBAL PROPERTY samestep_pin_${name} URL ${url} URL_HASH SHA256=${sha256} ${ARGN})
endfunction()

samestep_pin(benchmark https://github.com/google/benchmark/archive/refs/tags/v1.7.1.tar.gz
    6430e4092653380d9dc4ccb45a1e2dc9259d581f4866dc0759713126056bc1d7)
samestep_pin(boost https://archives.boost.io/release/1.74.0/source/boost_1_74_0.tar.bz2
    83bfc1507731a0906e387fc28b7ef5417d591429e51e788417fe9ff025e116b1)
samestep_pin(cli11 https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz
    26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb)
samestep_pin(googletest https://github.com/google/googletest/archive/refs/tags/release-1.12.1.tar.gz
    81964fe578e9bd7c94dfdb09c8e4d6e6759e19967e397dbea48d1c10e45d0df2)
samestep_pin(highway https://github.com/google/highway/archive/refs/tags/1.0.3.tar.gz
    566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e)
samestep_pin(json https://github.com/nlohmann/json/archive/refs/tags/v3.11.2.tar.gz
    d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273)
samestep_pin(xxhash https://github.com/Cyan4973/xxHash/archive/refs/tags/v0.8.1.tar.gz
    3bb6b7d6f30c591dd65aaaff1c8b7a5b94d81687998ca9400082c739a690436c)
samestep_pin(zstd https://github.com/facebook/zstd/releases/download/v1.5.4/zstd-1.5.4.tar.gz
    0f470992aedad543126d06efab344dc5f3e171893810455787d38347343a4424)

# Debian's copies of upstream's sources, which its snapshots keep for good under their SHA-1.
samestep_pin(fixmath https://snapshot.debian.org/file/beec5c89ac79dca43af5c326def56b1d97168b45
    38a93f38bcf2b6fbc00bfc4e10905f8f012cc72943ec5eed69a459c3bc0349e0 libfixmath-20220222.tar.xz)
samestep_pin(sodium https://snapshot.debian.org/file/cd8a76b79aeb077e8d3eea478ea6241972593dfd
    d59323c6b712a1519a5daf710b68f5e7fde57040845ffec53850911f10a5d4f4 libsodium-1.0.18.tar.gz)
