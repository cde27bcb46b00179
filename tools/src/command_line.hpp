// How a command declares itself and its flags. This keeps CLI11, which is slow to compile, in one file.
#pragma once

#include <charconv>
#include <concepts>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace CLI {
class App;
}

namespace samestep::tools {

/// A command returns one of the first two. For the third it throws.
enum class Exit { Fine = 0, Mismatch = 1, BadInput = 2 };

/// What `--help` says of a flag.
struct Flag {
    /// Such as "--ticks" or "-o,--output". A name without dashes, such as "SCENE", is a positional argument.
    std::string names;
    /// Such as "N" or "FILE".
    std::string placeholder;
    std::string help;
    bool required = false;
};

/// The flags of one command. Each is stored in a variable that must live until the command has run.
class Flags {
public:
    explicit Flags(CLI::App& command) : command_(&command) {}

    void toggle(const std::string& names, const std::string& help, bool& target);
    /// Refuses an empty value, so an empty target means that the flag was not given.
    void text(const Flag& flag, std::string& target);
    void list(const Flag& flag, std::vector<std::string>& target);
    /// `store` is given the place in `choices`. Letter case does not matter.
    void choice(const Flag& flag, std::vector<std::string> choices, std::function<void(std::size_t)> store);
    /// `store` returns false to refuse a value, and the message then says that it is not `expected`.
    void custom(const Flag& flag, const std::string& expected, std::function<bool(const std::string&)> store);

    template <std::integral T>
    void number(const Flag& flag, T& target, std::type_identity_t<T> least = 0,
                std::type_identity_t<T> most = std::numeric_limits<T>::max()) {
        numberInto(flag, target, least, most);
    }
    template <std::integral T>
    void number(const Flag& flag, std::optional<T>& target, std::type_identity_t<T> least = 0,
                std::type_identity_t<T> most = std::numeric_limits<T>::max()) {
        numberInto(flag, target, least, most);
    }

private:
    template <class Target, class T>
    void numberInto(const Flag& flag, Target& target, T least, T most) {
        const std::string expected = "a whole number from " + std::to_string(least) + " to " + std::to_string(most);
        custom(flag, expected, [&target, least, most](const std::string& given) {
            T value{};
            const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
            target = value;
            return error == std::errc{} && end == given.data() + given.size() && least <= value && value <= most;
        });
    }

    CLI::App* command_;
};

/// What `--help` says of a command.
struct Command {
    std::string name;
    std::string summary;
    /// Whole command lines.
    std::vector<std::string> examples;
};

class CommandLine {
public:
    CommandLine(const Command& program, const std::string& version);
    ~CommandLine();
    CommandLine(const CommandLine&) = delete;
    CommandLine& operator=(const CommandLine&) = delete;

    /// `declare` binds flags to the members of an `Options`, which `action` is then given.
    template <class Options>
    void add(const Command& command, void (*declare)(Flags&, Options&), Exit (*action)(const Options&)) {
        const auto options = std::make_shared<Options>();
        Flags flags = addAction(command, [options, action] { return action(*options); });
        declare(flags, *options);
    }

    /// Runs the command that the arguments name, or prints help. Bad usage is thrown.
    Exit run(int argc, const char* const* argv);

private:
    Flags addAction(const Command& command, std::function<Exit()> action);

    std::unique_ptr<CLI::App> app_;
    std::function<Exit()> chosen_;
};

}  // namespace samestep::tools
