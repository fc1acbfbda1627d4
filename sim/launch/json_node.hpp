// A value of a JSON file that a user wrote, and where it stands, so that a mistake is named with its place.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "sim/text/number.hpp"

namespace aicsim::sim {

class JsonNode {
public:
    using Json = nlohmann::ordered_json;

    JsonNode(const Json& json, std::string place) : json_(json), place_(std::move(place)) {}

    [[noreturn]] void reject(std::string_view cause) const {
        throw std::runtime_error(place_.empty() ? std::string(cause) : fmt::format("{}: {}", place_, cause));
    }

    [[nodiscard]] const Json& json() const { return json_; }

    [[nodiscard]] std::optional<JsonNode> operator[](const std::string& key) const {
        if (!json_.contains(key)) return std::nullopt;
        return JsonNode(json_[key], place_.empty() ? key : place_ + "." + key);
    }

    [[nodiscard]] JsonNode required(const std::string& key) const {
        const std::optional<JsonNode> node = (*this)[key];
        if (!node) reject(fmt::format("`{}` is missing", key));
        return *node;
    }

    [[nodiscard]] std::vector<std::string> keys() const {
        if (!json_.is_object()) expected("an object");
        std::vector<std::string> all;
        for (const auto& item : json_.items()) all.push_back(item.key());
        return all;
    }

    void allow_only(std::initializer_list<std::string_view> known) const {
        std::string choices;
        for (const std::string_view key : known)
            choices += fmt::format("{}{}", choices.empty() ? "" : ", ", key);
        for (const std::string& key : keys()) {
            if (std::ranges::find(known, key) == known.end())
                reject(fmt::format("unknown key `{}`; the keys are {}", key, choices));
        }
    }

    // A lone value stands for a list of one.
    [[nodiscard]] std::vector<JsonNode> items() const {
        if (!json_.is_array()) return {*this};
        std::vector<JsonNode> all;
        for (const Json& item : json_) all.emplace_back(item, fmt::format("{}[{}]", place_, all.size()));
        return all;
    }

    [[nodiscard]] std::string text() const {
        if (!json_.is_string() || json_.get_ref<const std::string&>().empty())
            expected("a string that is not empty");
        return json_.get<std::string>();
    }

    [[nodiscard]] double real() const {
        if (!json_.is_number()) expected("a number");
        return json_.get<double>();
    }

    [[nodiscard]] bool is_whole() const {
        const auto number = json_.is_number() ? Number::parse(json_.dump()) : std::nullopt;
        return number && number->fits(isa::Type::I64);
    }

    [[nodiscard]] int64_t integer(int64_t min = INT64_MIN, int64_t max = INT64_MAX) const {
        if (!is_whole()) expected("a whole number");
        const auto number = Number::parse(json_.dump());
        if (*number->integer < min || *number->integer > max)
            expected(fmt::format("a number from {} to {}", min, max));
        return *number->integer;
    }

    template <class Parse>
    auto parsed(Parse parse) const {
        const std::string word = text();
        try {
            return parse(word);
        } catch (const std::runtime_error& error) {
            reject(error.what());
        }
    }

    [[noreturn]] void expected(std::string_view what) const {
        reject(fmt::format("expected {}, found {}", what,
                           json_.is_structured() ? fmt::format("an {}", json_.type_name()) : json_.dump()));
    }

private:
    const Json& json_;
    std::string place_;
};

}  // namespace aicsim::sim
