"""Without a GPU: Triton's interpreter runs the kernel, and its compiler builds it for a card."""

import importlib
import subprocess
import sys
from unittest import mock

import pytest
import torch

from tamil_mt.engines import static_decoder

triton = pytest.importorskip("triton", reason="Triton comes only with torch's CUDA builds")


@pytest.fixture
def kernel():
    return importlib.import_module("tamil_mt.engines.attention_kernel")


def arguments(beams, heads, head_width, n_filled, dtype=torch.float32):
    torch.manual_seed(0)
    width = heads * head_width
    query = torch.randn(2, beams, 3 * width, dtype=dtype)[..., :width]
    visible = (torch.rand(2, beams, 75) < 0.3) & (torch.arange(75) < n_filled)
    visible[0, :, :32], visible[..., n_filled - 1] = False, True  # a whole tile may be hidden
    return query, torch.randn(2, 75, 2 * width, dtype=dtype), visible, torch.tensor([n_filled]), heads


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
def test_the_kernel_compiles_for_an_h100(kernel, dtype, monkeypatch, tmp_path):
    from triton.backends.compiler import GPUTarget

    card = mock.Mock(**{"get_current_target.return_value": GPUTarget("cuda", 90, 32)})
    monkeypatch.setattr(triton.runtime.driver, "_active", card)
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    real, built = kernel._attend, []
    building = {(2 * 16,): lambda *given, **options: built.append(real.warmup(*given, grid=(1,), **options))}
    monkeypatch.setattr(kernel, "_attend", building)
    kernel.attend(*arguments(4, 16, 64, 70, dtype))
    assert built[0].asm["cubin"]


def test_the_kernel_gives_torchs_result(monkeypatch):
    monkeypatch.setenv("TRITON_INTERPRET", "1")  # Triton reads it on import
    subprocess.run([sys.executable, __file__], check=True)


if __name__ == "__main__":
    from tamil_mt.engines import attention_kernel

    for shape in [(1, 2, 16, 1), (4, 3, 24, 70), (20, 1, 8, 33)]:
        query, cache, visible, *rest = arguments(*shape)
        for mask in (visible, visible[:, :1].expand_as(visible)):  # as for the output, and for the source
            given = query, cache, mask, *rest
            torch.testing.assert_close(attention_kernel.attend(*given), static_decoder.attend(*given))
