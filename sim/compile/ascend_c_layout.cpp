#include "sim/compile/ascend_c_layout.hpp"

#include <fmt/format.h>

#include "sim/text/tokens.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

// The toolkit's headers for host code, for all of which aicsim/ascend_c/host.hpp stands in.
constexpr const char* kHostHeaders =
    "register/op_def_registry.h register/op_def.h register/op_impl_registry.h "
    "register/op_impl_kernel_registry.h "
    "register/tilingdata_base.h register/register_types.h register/device_op_impl_registry.h "
    "register/op_ext_calc_param_registry.h "
    "register/register.h log/log.h log/error_code.h op_common/log/log.h util/math_util.h "
    "util/platform_util.h "
    "util/shape_util.h util/const_util.h op_common/op_host/util/math_util.h "
    "op_common/op_host/util/platform_util.h "
    "op_common/op_host/util/shape_util.h op_common/op_host/util/const_util.h op_host/util/platform_util.h "
    "op_host/util/math_util.h op_host/util/shape_util.h op_host/util/const_util.h graph/types.h "
    "graph/tensor.h "
    "graph/operator.h graph/ascend_string.h graph/ge_error_codes.h graph/utils/type_utils.h "
    "graph/error_codes.h "
    "exe_graph/runtime/tiling_context.h exe_graph/runtime/tiling_parse_context.h exe_graph/runtime/shape.h "
    "exe_graph/runtime/infer_shape_context.h exe_graph/runtime/infer_datatype_context.h "
    "exe_graph/runtime/tensor.h "
    "exe_graph/runtime/storage_shape.h exe_graph/runtime/op_execute_context.h "
    "exe_graph/runtime/infer_shape_range_context.h "
    "runtime/tiling_context.h runtime/infer_shape_context.h runtime/storage_shape.h runtime/shape.h "
    "platform/platform_info.h platform/platform_info_def.h platform/platform_infos_def.h platform/soc_spec.h "
    "platform/platform_ascendc.h experiment/platform/platform/platform_infos_def.h base/err_msg.h "
    "base/alog_pub.h "
    "op_host/tiling_base_util.h op_host/tiling_base_class.h op_host/infershape_elewise_util.h "
    "infershape_elewise_util.h graph/c_types.h base/dlog_pub.h err_msg.h alog_pub.h dlog_pub.h slog.h "
    "tiling/broadcast/broadcast_tiling.h atvoss/elewise/elewise_tiling.h "
    "op_common/atvoss/elewise/elewise_tiling.h "
    "atvoss/broadcast/broadcast_tiling.h "
    "op_common/atvoss/broadcast/broadcast_tiling.h op_common/op_host/infershape_elewise_util.h "
    "runtime/infer_datatype_context.h toolchain/slog.h "
    "error_manager/error_manager.h util/fp16.h op_host/util/fp16.h exe_graph/runtime/storage_format.h "
    "exe_graph/runtime/runtime_attrs.h";

std::string including(std::string_view header) {
    return fmt::format("#include <{}>\n", header);
}

}  // namespace

std::map<std::string, std::string> added_headers(const std::string& tiling_structs) {
    std::map<std::string, std::string> headers;
    const std::string host = including("aicsim/ascend_c/host.hpp");
    for (const std::string& name : split(kHostHeaders, " ")) headers["installed/" + name] = host;
    headers["impl/adv_api/detail/host_log.h"] = host;
    headers["include/utils/tiling/platform/platform_ascendc.h"] = host;
    for (const char* name :
         {"impl/utils/debug/asc_aicore_dump_impl.h", "impl/utils/debug/asc_aicore_printf_impl.h",
          "impl/utils/debug/asc_aicore_assert_impl.h", "include/utils/debug/asc_assert.h",
          "include/utils/debug/asc_printf.h", "include/utils/debug/asc_dump.h"})
        headers[name] = including("aicsim/ascend_c/debug.hpp");
    headers["include/utils/tiling/template_argument.h"] = including("aicsim/ascend_c/template_keys.hpp");
    headers["installed/tiling/tiling_api.h"] = including("adv_api/tiling_api.h");
    headers["include/adv_api/matmul_intf.h"] = including("adv_api/matmul/matmul_intf.h");
    headers["include/adv_api/sigmoid/kernel_operator_sigmoid_intf.h"] =
        including("adv_api/activation/sigmoid.h");
    headers["installed/graph/operator_reg.h"] = including("aicsim/ascend_c/host/prototype.hpp");
    for (const char* name : {"installed/op_kernel/math_util.h", "installed/op_kernel/platform_util.h"})
        headers[name] = including("aicsim/ascend_c/division.hpp");
    headers["installed/tikicpulib.h"] = including("aicsim/ascend_c/kernel_tests.hpp");
    std::string& tiling = headers["installed/kernel_tiling/kernel_tiling.h"];
    tiling = "#pragma once\n#include <stdint.h>\nnamespace AscendC::tiling {\n" + tiling_structs + "}\n";
    const Tokens tokens(tiling_structs);
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "struct")
            tiling += fmt::format("using AscendC::tiling::{};\n", tokens[at + 1].text);
    }
    return headers;
}

std::map<std::string, std::string> installed_names() {
    return {{"installed/lib", "include/adv_api"},
            {"include/adv_api/matrix/matmul", "include/adv_api/matmul"},
            {"installed/ascendc/host_api/tiling", "include/utils/tiling"},
            {"include/adv_api/softmax", "include/adv_api/activation"},
            {"installed/ascendc/basic_api/interface", "include/basic_api"},
            {"installed/tiling/softmax", "include/adv_api/activation"},
            {"installed/tiling/activation", "include/adv_api/activation"},
            {"installed/tiling/math", "include/adv_api/math"},
            {"installed/tiling/sort", "include/adv_api/sort"},
            {"installed/tiling/hccl", "include/adv_api/hccl"},
            {"installed/tiling/matmul", "include/adv_api/matmul"},
            {"installed/tiling/matrix", "include/adv_api/matmul"},
            {"installed/impl/dav_c220", "impl/basic_api/dav_c220"},
            {"installed/interface", "include/basic_api"}};
}

std::string plain_tiling_structs(const std::string& text) {
    if (text.find("BEGIN_TILING_DATA_DEF") == std::string::npos) return {};
    std::string structs;
    const Tokens tokens(text);
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "END_TILING_DATA_DEF") structs += "};\n";
        if (tokens[at + 1] != "(" || !tokens.partner(at + 1)) continue;
        const std::vector<TokenRange> items = tokens.items(at + 1);
        const auto item = [&](size_t index) { return tokens.text_of(items.at(index)); };
        if (tokens[at] == "BEGIN_TILING_DATA_DEF") structs += fmt::format("struct {} {{\n", item(0));
        if (tokens[at] == "TILING_DATA_FIELD_DEF") structs += fmt::format("{} {} = 0;\n", item(0), item(1));
        if (tokens[at] == "TILING_DATA_FIELD_DEF_STRUCT")
            structs += fmt::format("alignas(8) {} {};\n", item(0), item(1));
        if (tokens[at] == "TILING_DATA_FIELD_DEF_ARR")
            structs += fmt::format("{} {}[{}] = {{}};\n", item(0), item(2), item(1));
    }
    return structs;
}

bool is_for_another_target(std::string_view name) {
    return (name.starts_with("dav_") && name != "dav_c220") ||
           (name.starts_with("npu_arch_") && name != "npu_arch_2201");
}

}  // namespace aicsim::sim
