#include "models/json_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>

namespace aicsim::models {
namespace {

// Copying a value recurses, and an ordered object finds a key by walking all of them.
constexpr size_t kDeepestNesting = 64;
constexpr size_t kMostKeys = 10'000;

class JsonChecker final : public nlohmann::json_sax<nlohmann::json> {
public:
    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }

    bool start_object(size_t /*size*/) override {
        if (open_.size() == kDeepestNesting) throw std::runtime_error("it nests too deeply");
        open_.emplace_back();
        return true;
    }
    bool end_object() override {
        open_.pop_back();
        return true;
    }
    bool start_array(size_t size) override { return start_object(size); }
    bool end_array() override { return end_object(); }

    // The parser would keep the last of two equal keys without a word.
    bool key(string_t& name) override {
        if (!open_.back().insert(name).second) {
            throw std::runtime_error(
                fmt::format("the key {} stands twice in one object", nlohmann::json(name).dump()));
        }
        if (open_.back().size() > kMostKeys)
            throw std::runtime_error(fmt::format("an object has over {} keys", kMostKeys));
        return true;
    }

    bool parse_error(size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        const std::string_view what = error.what();
        const auto says = [&](std::string_view words) { return what.find(words) != std::string_view::npos; };
        std::string_view remedy;
        if (says("unexpected '}'; expected string literal") || says("unexpected ']'; expected '['"))
            remedy = "; remove the trailing comma before it";
        if (says("ill-formed UTF-8")) remedy = "; save the file as UTF-8";
        if (says("after backslash")) remedy = "; write a path with / or \\\\";
        std::string cause(what.substr(what.find("] ") + 2, kLongestCause));
        std::ranges::replace_if(
            cause, [](char c) { return c < ' ' || c > '~'; }, '?');
        throw std::runtime_error(fmt::format("not valid JSON: {}{}", cause, remedy));
    }

private:
    static constexpr size_t kLongestCause = 300;  // it quotes the token, which may be the rest of the file

    std::vector<std::set<std::string>> open_;  // the keys of each object that has not ended
};

}  // namespace

void check_json(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.find('\0') != std::string::npos)
        throw std::runtime_error("it is UTF-16 or binary; save it as UTF-8");
    JsonChecker checker;
    nlohmann::json::sax_parse(text, &checker, nlohmann::json::input_format_t::json, true, true);
}

std::string read_json_text(const std::string& path, size_t most_mib) {
    const auto check_size = [&](uintmax_t bytes) {
        if (bytes > most_mib << 20U) throw std::runtime_error(fmt::format("it is over {} MiB", most_mib));
    };
    std::error_code unknown;
    if (const uintmax_t bytes = std::filesystem::file_size(path, unknown); !unknown) check_size(bytes);

    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    std::string text;
    std::array<char, 1 << 14> chunk{};
    for (bool more = file != nullptr; more;) {
        const std::string_view bytes(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
        check_size(text.append(bytes).size());
        more = bytes.size() == chunk.size() && bytes.find('\0') == std::string_view::npos;
    }
    if (!file || std::ferror(file.get()) != 0)
        throw std::runtime_error(fmt::format("cannot read it: {}", std::strerror(errno)));
    check_json(text);
    return text;
}

}  // namespace aicsim::models
