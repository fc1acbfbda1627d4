#include "sim/result_json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "models/json_file.hpp"
#include "sim/result_fields.hpp"
#include "sim/utf8.hpp"

namespace aicsim::sim {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kLargestReportMib = 512;

template <class T>
constexpr bool kIsVector = false;
template <class T>
constexpr bool kIsVector<std::vector<T>> = true;
template <class T>
constexpr bool kIsOptional = false;
template <class T>
constexpr bool kIsOptional<std::optional<T>> = true;

// A number is written as one only if that keeps its spelling.
Json encode_argument(const std::string& text) {
    Json number = Json::parse(text, nullptr, false);
    return number.is_number() && number.dump() == text ? number : Json(escape_bytes(text));
}

class Writer {
public:
    template <class T>
    static Json encode(T& value) {
        if constexpr (std::is_same_v<T, std::string>) {
            return escape_bytes(value);
        } else if constexpr (std::is_arithmetic_v<T>) {
            return value;
        } else if constexpr (std::is_enum_v<T>) {
            return fields::names_of(value)[isa::index_of(value)];
        } else if constexpr (std::is_same_v<T, Figure>) {
            const Json number = Json::parse(value.text, nullptr, false);
            return number.is_number() ? number : Json(value.text);
        } else if constexpr (std::is_same_v<T, Arguments>) {
            Json object = Json::object();
            for (const auto& [name, text] : value) object[escape_bytes(name)] = encode_argument(text);
            return object;
        } else if constexpr (kIsVector<T>) {
            Json array = Json::array();
            for (auto& element : value) array.push_back(encode(element));
            return array;
        } else if constexpr (kIsOptional<T>) {
            return value ? encode(*value) : Json();
        } else {
            Writer writer;
            fields::describe(writer, value);
            return std::move(writer.object_);
        }
    }

    static constexpr bool is_reading() { return false; }
    void field(std::string_view key, auto& value) { object_[std::string(key)] = encode(value); }
    void required(std::string_view key, auto& value) { field(key, value); }
    void derived(std::string_view key, auto value) { field(key, value); }
    void sparse(std::string_view key, auto& value) {
        if constexpr (requires { value.empty(); }) {
            if (!value.empty()) field(key, value);
        } else {
            if (value) field(key, value);
        }
    }
    // Sorted lines, as their numbers by file.
    void lines(std::string_view key, const std::vector<SourceLine>& sorted) {
        Json& files = object_[std::string(key)] = Json::object();
        for (const SourceLine& line : sorted) files[escape_bytes(line.file)].push_back(line.line);
    }

private:
    Json object_ = Json::object();
};

// The way from the root to a value, for messages.
struct Place {
    const Place* parent = nullptr;
    std::string_view key;  // empty for an element of an array
    size_t index = 0;

    [[nodiscard]] std::string path() const {
        if (parent == nullptr) return "";
        if (key.empty()) return fmt::format("{}[{}]", parent->path(), index);
        return fmt::format("{}.{}", parent->path(), key);
    }
    void expect(bool holds, std::string_view what) const {
        if (!holds) throw std::runtime_error(fmt::format("{} must be {}", path(), what));
    }
};

template <class T>
bool is_integer_of(const Json& json) {
    if (json.is_number_unsigned()) return std::in_range<T>(json.get<uint64_t>());
    return json.is_number_integer() && std::in_range<T>(json.get<int64_t>());
}

size_t decode_name(const Json& json, const Place& place, std::span<const std::string_view> names) {
    std::string choices = "one of";
    for (size_t i = 0; i < names.size(); ++i) {
        if (json.is_string() && json.get_ref<const std::string&>() == names[i]) return i;
        choices += fmt::format(" \"{}\"", names[i]);
    }
    place.expect(false, choices);
    return 0;
}

Arguments decode_arguments(const Json& json, const Place& place) {
    place.expect(json.is_object(), "an object");
    Arguments arguments;
    for (const auto& [name, value] : json.items()) {
        Place{&place, name}.expect(value.is_string() || value.is_number(), "a number or a string");
        arguments.emplace_back(unescape_bytes(name),
                               value.is_string() ? unescape_bytes(value.get<std::string>()) : value.dump());
    }
    return arguments;
}

class Reader {
public:
    template <class T>
    static void decode(const Json& json, const Place& place, T& value) {
        if constexpr (std::is_same_v<T, std::string>) {
            place.expect(json.is_string(), "a string");
            value = unescape_bytes(json.get_ref<const std::string&>());
        } else if constexpr (std::is_same_v<T, bool>) {
            place.expect(json.is_boolean(), "true or false");
            value = json.get<bool>();
        } else if constexpr (std::is_integral_v<T>) {
            place.expect(is_integer_of<T>(json), "a whole number in range");
            value = json.get<T>();
        } else if constexpr (std::is_floating_point_v<T>) {
            place.expect(json.is_number(), "a number");
            value = json.get<T>();
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(decode_name(json, place, fields::names_of(value)));
        } else if constexpr (std::is_same_v<T, Figure>) {
            place.expect(json.is_string() || json.is_number(), "a number or a string");
            value.text = json.is_string() ? json.get<std::string>() : json.dump();
        } else if constexpr (std::is_same_v<T, Arguments>) {
            value = decode_arguments(json, place);
        } else if constexpr (kIsVector<T>) {
            place.expect(json.is_array(), "an array");
            value.resize(json.size());
            for (size_t i = 0; i < value.size(); ++i) decode(json[i], {&place, {}, i}, value[i]);
        } else if constexpr (kIsOptional<T>) {
            if (!json.is_null()) decode(json, place, value.emplace());
        } else {
            place.expect(json.is_object(), "an object");
            Reader reader(json, place);
            fields::describe(reader, value);
        }
    }

    static constexpr bool is_reading() { return true; }
    void field(std::string_view key, auto& value) {
        if (const Json* json = find(key)) decode(*json, {&place_, key}, value);
    }
    void required(std::string_view key, auto& value) {
        Place{&place_, key}.expect(find(key) != nullptr, "present");
        field(key, value);
    }
    void derived(std::string_view /*key*/, const auto& /*value*/) {}
    void sparse(std::string_view key, auto& value) { field(key, value); }
    void lines(std::string_view key, std::vector<SourceLine>& sorted) {
        const Json* files = find(key);
        if (files == nullptr) return;
        const Place place{&place_, key};
        place.expect(files->is_object(), "an object");
        for (const auto& [file, json] : files->items()) {
            std::vector<int> numbers;
            decode(json, {&place, file}, numbers);
            for (const int number : numbers) sorted.push_back({unescape_bytes(file), number});
        }
    }

private:
    Reader(const Json& object, const Place& place) : object_(object), place_(place) {}

    [[nodiscard]] const Json* find(std::string_view key) const {
        const auto found = object_.find(std::string(key));
        return found == object_.end() ? nullptr : &*found;
    }

    const Json& object_;
    const Place& place_;
};

Json parse(std::string_view text) {
    Json json = Json::parse(text, nullptr, false, true);
    if (json.is_discarded()) throw std::runtime_error("not valid JSON");
    return json;
}

}  // namespace

std::string to_json(const Report& report) {
    Json json{{"schema", kReportSchema}};
    // The descriptions take mutable references for the reader's sake; the writer changes nothing.
    json.update(Writer::encode(const_cast<Report&>(report)));
    return json.dump(1) + '\n';
}

Report report_from_json(std::string_view text) {
    const Json json = parse(text);
    if (!json.is_object() || !json.contains("schema") || !json.contains("kernels")) {
        throw std::runtime_error(R"(not an aicsim report: it needs "schema" and "kernels")");
    }
    if (json["schema"] != kReportSchema) {
        throw std::runtime_error(fmt::format("the report has schema {}, and this aicsim reads schema {}",
                                             json["schema"].dump(), kReportSchema));
    }
    Report report;
    Reader::decode(json, {}, report);
    return report;
}

Report read_report(const std::string& path) {
    try {
        return report_from_json(models::read_json_text(path, kLargestReportMib));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
    }
}

}  // namespace aicsim::sim
