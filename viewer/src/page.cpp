#include "viewer/src/page.hpp"

namespace samestep::viewer {
namespace {

constexpr unsigned char blankPage[] = {
#include "page.inc"
};

/// No "<" is left, so nothing in a name can end the element.
void appendJson(std::string& page, const std::string& id, std::string_view json) {
    page += "<script type=\"application/json\" id=\"" + id + "\">";
    for (const char c : json) c == '<' ? page += "\\u003c" : page += c;
    page += "</script>\n";
}

void appendBase64(std::string& page, const std::string& id, ByteSpan bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    page += "<script type=\"text/plain\" id=\"" + id + "\">";
    std::uint32_t bits = 0, count = 0;
    for (const std::uint8_t byte : bytes) {
        bits = bits << 8 | byte;
        for (count += 8; count >= 6; count -= 6) page += digits[bits >> (count - 6) & 63];
    }
    if (count > 0) page += digits[bits << (6 - count) & 63];
    page += "</script>\n";
}

}  // namespace

std::string pageOf(std::span<const RecordedFrames> recordings, const std::string& notes) {
    const std::string_view blank(reinterpret_cast<const char*>(blankPage), sizeof blankPage);
    const std::size_t split = blank.find("<!--data-->");
    std::string page(blank.substr(0, split));
    appendJson(page, "notes", notes);
    for (std::size_t i = 0; i < recordings.size(); ++i) {
        appendJson(page, "recording" + std::to_string(i), recordings[i].json);
        appendBase64(page, "bytes" + std::to_string(i), recordings[i].bytes);
    }
    return page += blank.substr(split);
}

}  // namespace samestep::viewer
