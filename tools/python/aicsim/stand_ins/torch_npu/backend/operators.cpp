// Torch's operations on "npu" tensors. Those that only describe memory are torch's own, and all others run on
// CPU copies. Each copy tells the runtime which bytes the operation touches on the current stream.
#include <ATen/EmptyTensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/_to_copy_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/empty_like_native.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/is_set_to_native.h>
#include <ATen/ops/set_native.h>
#include <ATen/ops/unfold_native.h>
#include <ATen/ops/view_as_complex_native.h>
#include <ATen/ops/view_as_real_native.h>
#include <ATen/ops/view_native.h>
#include <c10/core/DeviceGuard.h>
#include <c10/util/ScopeExit.h>
#include <torch/library.h>

#include "device.hpp"

namespace aicsim::torch_backend {
namespace {

using at::Tensor;
using std::optional;

constexpr c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);

// Null outside one. Its copies to the CPU are ours, and make the host wait for nothing.
thread_local const char* running_operation = nullptr;

Tensor empty(c10::IntArrayRef size, optional<at::ScalarType> type, optional<at::Layout> /*layout*/,
             optional<at::Device> device, optional<bool> /*pinned*/, optional<at::MemoryFormat> format) {
    const c10::OptionalDeviceGuard guard(device);
    return at::detail::empty_generic(size, device_allocator(), kKeys, c10::dtype_or_default(type), format);
}

Tensor empty_strided(c10::IntArrayRef size, c10::IntArrayRef strides, optional<at::ScalarType> type,
                     optional<at::Layout> /*layout*/, optional<at::Device> device,
                     optional<bool> /*pinned*/) {
    const c10::OptionalDeviceGuard guard(device);
    return at::detail::empty_strided_generic(size, strides, device_allocator(), kKeys,
                                             c10::dtype_or_default(type));
}

// Unlike torch, torch_npu makes these two contiguous unless it is asked otherwise, and kernels rely on it.
Tensor empty_like(const Tensor& tensor, optional<at::ScalarType> type, optional<at::Layout> layout,
                  optional<at::Device> device, optional<bool> pinned, optional<at::MemoryFormat> format) {
    return at::native::empty_like(tensor, type, layout, device, pinned,
                                  format.value_or(at::MemoryFormat::Contiguous));
}

Tensor to_copy(const Tensor& tensor, optional<at::ScalarType> type, optional<at::Layout> layout,
               optional<at::Device> device, optional<bool> pinned, bool non_blocking,
               optional<at::MemoryFormat> format) {
    if (!tensor.is_cpu() && !format) format = at::MemoryFormat::Contiguous;
    return at::native::_to_copy(tensor, type, layout, device, pinned, non_blocking, format);
}

void grow_storage(const Tensor& tensor) {
    const size_t bytes = at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize(),
                                                          tensor.storage_offset());
    c10::StorageImpl& storage = *tensor.storage().unsafeGetStorageImpl();
    if (bytes <= storage.nbytes()) return;
    const c10::DeviceGuard guard(tensor.device());
    c10::DataPtr larger = device_allocator()->allocate(bytes);
    device_allocator()->copy_data(larger.get(), storage.data(), storage.nbytes());
    storage.set_data_ptr_noswap(std::move(larger));
    storage.set_nbytes(bytes);
}

const Tensor& resize(const Tensor& tensor, c10::IntArrayRef size, optional<at::MemoryFormat> format) {
    if (tensor.sizes() != size) tensor.unsafeGetTensorImpl()->set_sizes_contiguous(size);
    if (format) tensor.unsafeGetTensorImpl()->empty_tensor_restride(*format);
    grow_storage(tensor);
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): torch's schema fixes this signature
    return tensor;
}

Tensor& set_storage(Tensor& tensor, at::Storage storage, int64_t offset, c10::IntArrayRef size,
                    c10::IntArrayRef strides) {
    c10::TensorImpl& inner = *tensor.unsafeGetTensorImpl();
    inner.set_storage_keep_dtype(std::move(storage));
    inner.set_storage_offset(offset);
    if (strides.empty()) {
        inner.set_sizes_contiguous(size);
    } else {
        inner.set_sizes_and_strides(size, strides);
    }
    grow_storage(tensor);
    return tensor;
}

// The same bytes, since GM lies in the host's memory.
Tensor seen_from_cpu(const Tensor& tensor, bool writes) {
    if (tensor.is_cpu()) return tensor;
    check(aicsim_touch_tensor(running_operation != nullptr ? running_operation : "aten::copy_",
                              current_stream(), tensor.data_ptr(), tensor.itemsize(), tensor.sizes().data(),
                              tensor.strides().data(), tensor.dim(), writes ? 1 : 0));
    Tensor view =
        at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(), tensor.options().device(at::kCPU));
    view._set_conj(tensor.is_conj());
    view._set_neg(tensor.is_neg());
    return view;
}

Tensor copy_from(const Tensor& from, const Tensor& to, bool non_blocking) {
    const Tensor source = seen_from_cpu(from, false);
    seen_from_cpu(to, true).copy_(source);
    if (running_operation == nullptr && !non_blocking && (from.is_cpu() || to.is_cpu()))
        check(aclrtSynchronizeStream(current_stream()));
    return to;
}

Tensor copy_from_and_resize(const Tensor& from, const Tensor& to) {
    return copy_from(from, to.resize_(from.sizes()), false);
}

void run_on_cpu(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
    const char* outer = std::exchange(running_operation, operation.schema().name().c_str());
    const auto leave = c10::make_scope_exit([outer] { running_operation = outer; });
    at::native::cpu_fallback(operation, stack);
    if (operation.hasTag(at::Tag::data_dependent_output) || operation.hasTag(at::Tag::dynamic_output_shape))
        check(aclrtSynchronizeStream(current_stream()));
}

// The cube sums narrow floats in float, which the CPU also multiplies many times faster.
void multiply_on_cpu(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
    const c10::IValue last = stack->back();
    const Tensor& out = last.toTensor();
    const auto arguments = torch::jit::last(*stack, 3);
    const bool is_narrow = at::isReducedFloatingType(out.scalar_type()) &&
                           std::all_of(arguments.begin(), arguments.end(), [&](const c10::IValue& value) {
                               return value.toTensor().scalar_type() == out.scalar_type();
                           });
    if (!is_narrow) return run_on_cpu(operation, stack);
    for (auto value = stack->end() - 3; value != stack->end(); ++value)
        *value = value->toTensor().to(at::kFloat);
    run_on_cpu(operation, stack);
    copy_from_and_resize(stack->back().toTensor(), out);
    stack->back() = last;
}

// Freed blocks are never handed out again, so no stream needs to be remembered.
void record_stream(Tensor& /*tensor*/, at::Stream /*stream*/) {}

}  // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
    library.impl("empty.memory_format", empty);
    library.impl("empty_strided", empty_strided);
    library.impl("empty_like", empty_like);
    library.impl("_to_copy", to_copy);
    library.impl("resize_", resize);
    library.impl("set_.source_Storage_storage_offset", set_storage);
    library.impl("set_.source_Storage", static_cast<Tensor& (*)(Tensor&, at::Storage)>(at::native::set_));
    library.impl("set_.source_Tensor", at::native::set_tensor_);
    library.impl("is_set_to", at::native::is_set_to);
    library.impl("as_strided", at::native::as_strided_tensorimpl);
    library.impl("view", at::native::view);
    library.impl("_reshape_alias", at::native::_reshape_alias);
    library.impl("unfold", at::native::unfold);
    library.impl("view_as_real", at::native::view_as_real);
    library.impl("view_as_complex", at::native::view_as_complex);
    library.impl("_copy_from", copy_from);
    library.impl("_copy_from_and_resize", copy_from_and_resize);
    library.impl("record_stream", record_stream);
    for (const char* name : {"mm.out", "bmm.out"})
        library.impl(name, torch::CppFunction::makeFromBoxedFunction<multiply_on_cpu>());
    // For another device than the CPU, these would only report that they are missing.
    for (const char* name : {"convolution", "convolution_backward"})
        library.impl(name, torch::CppFunction::makeFromBoxedFunction<run_on_cpu>());
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
    library.fallback(torch::CppFunction::makeFromBoxedFunction<run_on_cpu>());
}

}  // namespace aicsim::torch_backend
