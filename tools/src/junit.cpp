#include "tools/src/junit.hpp"

#include "scene/src/text.hpp"

#include <algorithm>

namespace samestep::tools {
namespace {

/// XML has no way to hold a control character or broken UTF-8, so those become visible escapes first.
std::string escaped(std::string_view text) {
    const std::string printable = scene::printable(text);
    std::string xml;
    for (std::string_view rest = printable; !rest.empty();) {
        const std::string_view before = rest;
        switch (scene::takeCharacter(rest)) {
            case '&': xml += "&amp;"; break;
            case '<': xml += "&lt;"; break;
            case '>': xml += "&gt;"; break;
            case '"': xml += "&quot;"; break;
            case 0xfffe:
            case 0xffff: xml += "&#xfffd;"; break;
            default: xml += before.substr(0, before.size() - rest.size());
        }
    }
    return xml;
}

std::string attribute(const char* name, std::string_view value) {
    return std::string(" ") + name + "=\"" + escaped(value) + '"';
}

}  // namespace

std::string junitReport(const std::string& suite, const std::vector<TestCase>& cases) {
    const auto countWith = [&](std::string TestCase::*text) {
        return std::to_string(
            std::count_if(cases.begin(), cases.end(), [&](const TestCase& test) { return !(test.*text).empty(); }));
    };
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite" +
                      attribute("name", suite) + attribute("tests", std::to_string(cases.size())) +
                      attribute("failures", countWith(&TestCase::failure)) +
                      attribute("errors", countWith(&TestCase::error)) + ">\n";
    for (const TestCase& test : cases) {
        xml += "    <testcase" + attribute("classname", suite) + attribute("name", test.name) +
               attribute("time", std::to_string(test.seconds)) + ">";
        if (!test.failure.empty()) xml += "<failure" + attribute("message", test.failure) + "/>";
        if (!test.error.empty()) xml += "<error" + attribute("message", test.error) + "/>";
        // The form in which CI systems take attachments.
        if (!test.attachment.empty()) xml += "<system-out>[[ATTACHMENT|" + escaped(test.attachment) + "]]</system-out>";
        if (!test.note.empty()) xml += "<system-err>" + escaped(test.note) + "</system-err>";
        xml += "</testcase>\n";
    }
    return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace samestep::tools
