"""Tests as an author with a device writes them. test_torch.py runs them, and knows which must fail."""

import ctypes
import os
import subprocess

import pytest
import torch

torch.npu.set_device("npu:1")


@pytest.fixture(scope="module", name="twice")
def fixture_twice():
    include = os.environ["ASCEND_TOOLKIT_HOME"] + "/include"
    words = ["bisheng", "-xcce", "--cce-aicore-arch=dav-c220-vec", "-fPIC", "-shared", "-I", include]
    subprocess.run([*words, "relay.cpp", "-o", "relay.so"], check=True)
    launch = ctypes.CDLL("./relay.so").launch_twice
    launch.argtypes = [ctypes.c_void_p] * 4 + [ctypes.c_int]

    def twice(x, rows=None, out=None):
        out = torch.empty_like(x) if out is None else out
        launch(torch.npu.current_stream()._as_parameter_, out.data_ptr(), x.data_ptr(), None, rows or len(x))
        return out

    return twice


def test_values(twice):
    x = torch.randn(4, 64, device="npu")
    assert (x.device, x.is_npu) == (torch.device("npu:1"), True)
    assert torch.empty_like(x.T).is_contiguous() and not x.cpu().T.npu().is_contiguous()
    torch.testing.assert_close(twice(x[1:3] + 1).cpu(), (x.cpu()[1:3] + 1) * 2)


def test_operations_agree_with_the_cpu():
    def work(x):
        x = x.clone().requires_grad_()
        convolved = torch.nn.functional.conv1d(x[None], x[:, :, None] * 0.5)
        convolved.sum().backward()
        product = x.half() @ x.half().T
        grown = x.detach().clone().resize_(5, 4)[:4]
        return [x.grad, product, x[x > 0], x[:, ::2].softmax(1), grown, torch.arange(3, device=x.device)]

    x = torch.randn(4, 4)
    for ours, theirs in zip(work(x.npu()), work(x)):
        assert ours.is_npu
        torch.testing.assert_close(ours.cpu(), theirs)


def test_events_keep_simulated_time(twice):
    marks = [torch.npu.Event(enable_timing=True) for _ in range(3)]
    for mark, rows in zip(marks, (1, 16, 1)):
        mark.record()
        twice(torch.ones(rows, 64).npu())
    torch.npu.synchronize()
    assert 0 < 2 * marks[0].elapsed_time(marks[1]) < marks[1].elapsed_time(marks[2]) < 1
    assert torch.npu.get_device_properties("npu:0").cube_core_num == 24


@pytest.mark.parametrize("waits", [True, False])
def test_streams(twice, waits):
    x, side = torch.ones(2, 64).npu(), torch.npu.Stream()
    with torch.npu.stream(side):
        y = twice(x)
    if waits:
        torch.npu.current_stream().wait_stream(side)
    assert y.sum().item() == 256


def test_race(twice):
    assert twice(torch.ones(3, 64).npu()).sum() == 384


def test_overrun(twice):
    twice(torch.ones(8, 64).npu(), out=torch.empty(1, 64, device="npu"))


def test_uncleared(twice):
    twice(torch.empty(1, 64, device="npu"))


def test_tensor_on_the_cpu(twice):
    twice(torch.ones(1, 64), out=torch.empty(1, 64, device="npu"))


def test_vendor_operator():
    import torch_npu

    assert not hasattr(torch_npu, "npu_swiglu")
    torch_npu.npu_swiglu(torch.ones(2).npu())


@pytest.mark.parametrize("device", ["cpu", "npu"])
def test_the_package_takes_tensors(device):
    import aicsim

    x = torch.ones(2, 64, device=device)
    assert aicsim.Kernel("relay.cpp", entry="twice", core="vector").launch(x, x, None, 2).verdict == "clean"
    assert x.sum() == 256
