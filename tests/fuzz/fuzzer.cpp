// libFuzzer's entry points. SAMESTEP_FUZZ names the target, and the last argument is a folder, which gets its seeds.
#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>

namespace {

const samestep::fuzz::Target* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    const char* name = std::getenv("SAMESTEP_FUZZ");
    std::string names;
    for (const samestep::fuzz::Target* target : samestep::fuzz::targets) {
        if (name != nullptr && std::string_view(name) == target->name) chosen = target;
        names += std::string(" ") + target->name;
    }
    if (chosen == nullptr) {
        std::cerr << "The targets are:" << names << '\n';
        std::exit(2);
    }
    int number = 0;
    for (const samestep::Bytes& seed : chosen->seeds()) {
        std::ofstream file(std::string((*arguments)[*count - 1]) + "/seed" + std::to_string(number++),
                           std::ios::binary);
        file.write(reinterpret_cast<const char*>(seed.data()), static_cast<std::streamsize>(seed.size()));
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t mostSize);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t mostSize,
                                               unsigned seed) {
    samestep::Random random{seed};
    samestep::Bytes input(data, data + size);
    if (random.below(4) != 0) chosen->mutate(input, random);
    if (input.size() > mostSize || std::equal(input.begin(), input.end(), data, data + size))
        return LLVMFuzzerMutate(data, size, mostSize);
    std::copy(input.begin(), input.end(), data);
    return input.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen->run({data, size});
    return 0;
}
