#include "tools/src/command_line.hpp"

#include "scene/src/spelling.hpp"
#include "scene/src/text.hpp"
#include "tools/src/console.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <sstream>
#include <stdexcept>

namespace samestep::tools {
namespace {

std::string footerOf(const Command& command) {
    std::string footer = "Examples:";
    for (const std::string& example : command.examples) footer += "\n  " + example;
    return footer + "\n\nExit status: 0 fine, 1 a desync or a failed comparison, 2 bad input or usage.";
}

CLI::Option* describe(CLI::Option* option, const Flag& flag) {
    return option->type_name(flag.placeholder)->required(flag.required);
}

/// What to say of an argument that nothing took. `command` is the program itself if none was named.
std::string unexpected(const CLI::App& command, const std::string& argument) {
    const auto everything = [](const auto* /*item*/) { return true; };
    std::vector<std::string> known;
    if (argument.starts_with('-')) {
        for (const CLI::Option* option : command.get_options(everything))
            for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    } else if (command.get_parent() == nullptr) {
        for (const CLI::App* other : command.get_subcommands(everything)) known.push_back(other->get_name());
    } else {
        return "one argument too many: " + scene::inQuotes(argument);
    }
    return scene::unknownWord(argument.starts_with('-') ? "flag" : "command", argument.substr(0, argument.find('=')),
                              std::vector<std::string_view>(known.begin(), known.end()));
}

}  // namespace

void Flags::toggle(const std::string& names, const std::string& help, bool& target) {
    command_->add_flag_callback(
        names, [&target] { target = true; }, help);
}

void Flags::text(const Flag& flag, std::string& target) {
    custom(flag, "some text", [&target](const std::string& given) { return !(target = given).empty(); });
}

void Flags::list(const Flag& flag, std::vector<std::string>& target) {
    const auto store = [&target](const CLI::results_t& given) {
        target = given;
        return true;
    };
    describe(command_->add_option(flag.names, store, flag.help), flag)->expected(1, -1)->allow_extra_args();
}

void Flags::choice(const Flag& flag, std::vector<std::string> choices, std::function<void(std::size_t)> store) {
    std::string expected;
    for (const std::string& word : choices) expected += (expected.empty() ? "" : " or ") + word;
    custom(flag, expected, [choices = std::move(choices), store = std::move(store)](const std::string& given) {
        for (std::size_t i = 0; i < choices.size(); ++i) {
            if (!scene::equalIgnoringCase(given, choices[i])) continue;
            store(i);
            return true;
        }
        return false;
    });
}

void Flags::custom(const Flag& flag, const std::string& expected, std::function<bool(const std::string&)> store) {
    const auto check = [names = flag.names, expected, store = std::move(store)](const CLI::results_t& given) {
        if (!store(given.back()))
            throw std::invalid_argument(names + " takes " + expected + ", not " + scene::inQuotes(given.back()));
        return true;
    };
    describe(command_->add_option(flag.names, check, flag.help), flag)->take_last();
    // A flag that is given again overrides itself, but a second positional argument is a mistake.
    if (!flag.names.starts_with('-'))
        command_->get_option(flag.names)->multi_option_policy(CLI::MultiOptionPolicy::Throw);
}

CommandLine::CommandLine(const Command& program, const std::string& version)
    : app_(std::make_unique<CLI::App>(program.summary, program.name)) {
    app_->footer(footerOf(program));
    app_->set_help_flag("-h,--help", "Print this help");
    app_->set_version_flag("--version", version, "Print the version");
    app_->require_subcommand(0, 1);
    app_->allow_extras();
    app_->allow_windows_style_options(false);
    app_->get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_->get_formatter()->label("Positionals", "Arguments");
    app_->get_formatter()->label("REQUIRED", "");
}

CommandLine::~CommandLine() = default;

Flags CommandLine::addAction(const Command& command, std::function<Exit()> action) {
    CLI::App* added = app_->add_subcommand(command.name, command.summary);
    added->group("Commands")->footer(footerOf(command));
    added->preparse_callback([this, action = std::move(action)](std::size_t /*remaining*/) { chosen_ = action; });
    return Flags(*added);
}

Exit CommandLine::run(int argc, const char* const* argv) {
    try {
        app_->parse(argc, argv);
    } catch (const CLI::Success& request) {
        std::stringstream answer;
        app_->exit(request, answer, answer);
        for (std::string line; std::getline(answer, line);) printLine(line);
        return Exit::Fine;
    } catch (const CLI::ParseError& error) {
        std::string cause = error.what();
        if (const std::size_t at = cause.find(": 1 required"); at != std::string::npos)
            cause = cause.substr(0, at) + " needs a value";
        const std::string command = chosen_ ? " " + app_->get_subcommands().front()->get_name() : "";
        throw std::invalid_argument(cause + "; see " + app_->get_name() + command + " --help");
    }
    if (const auto early = app_->remaining(); chosen_ && !early.empty() && early.front() != "--")
        throw std::invalid_argument(scene::inQuotes(early.front()) + " has to come after the command");
    const CLI::App& command = chosen_ ? *app_->get_subcommands().front() : *app_;
    for (const std::string& argument : app_->remaining(/*recurse=*/true))
        if (argument != "--") throw std::invalid_argument(unexpected(command, argument));
    if (!chosen_) throw std::invalid_argument("a command is needed; see " + app_->get_name() + " --help");
    return chosen_();
}

}  // namespace samestep::tools
